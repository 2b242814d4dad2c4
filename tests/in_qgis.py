"""Fixtures for the tests that run inside the QGIS desktop, on the plugin as installed from its zip."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import laspy
import numpy as np
import pytest
from qgis import processing
from qgis.core import (
    Qgis,
    QgsApplication,
    QgsFeature,
    QgsGeometry,
    QgsMapRendererSequentialJob,
    QgsMapSettings,
    QgsPointCloudDataProvider,
    QgsPointCloudLayer,
    QgsPointXY,
    QgsProcessingFeedback,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
    QgsRectangle,
)
from qgis.PyQt.QtCore import QSize
from qgis.PyQt.QtGui import QImage
from qgis.utils import iface, plugins

from development.gui_automation import collect_garbage, wait_for_tasks
from semseg_plugin.runtime.interpreters import find_interpreter

pytest_plugins = ["tests.qgis_network"]


class RecordingFeedback(QgsProcessingFeedback):
    def __init__(self):
        super().__init__()
        self.steps = []
        self.progressChanged.connect(self.steps.append)


def run_algorithm(name, feedback=None, **parameters):
    values = {key: str(value) if isinstance(value, Path) else value for key, value in parameters.items()}
    return processing.run(f"semseg:{name}", values, feedback=feedback)


def run_and_load(name, output, **parameters):
    """Return the layer that shows the tool's OUTPUT, once QGIS can draw it."""
    destination = QgsProcessingOutputLayerDefinition(str(output), QgsProject.instance())
    values = {key: str(value) if isinstance(value, Path) else value for key, value in parameters.items()}
    processing.runAndLoadResults(f"semseg:{name}", {**values, "OUTPUT": destination})
    (layer,) = (layer for layer in QgsProject.instance().mapLayers().values() if isinstance(layer, QgsPointCloudLayer))
    return wait_for_index(layer)


def wait_for_index(layer):
    wait_for_tasks()
    assert layer.dataProvider().indexingState() == QgsPointCloudDataProvider.PointCloudIndexGenerationState.Indexed
    return layer


def render_colours(layer):
    """The colours on a map of the whole layer, apart from the white background."""
    settings = QgsMapSettings()
    settings.setLayers([layer])
    settings.setDestinationCrs(layer.crs())
    settings.setOutputSize(QSize(400, 400))
    settings.setExtent(layer.extent())
    settings.setFlag(Qgis.MapSettingsFlag.Antialiasing, False)
    job = QgsMapRendererSequentialJob(settings)
    job.start()
    job.waitForFinished()
    image = job.renderedImage().convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits().asstring(image.sizeInBytes()), np.uint32) & 0xFFFFFF
    return {f"#{value:06x}" for value in np.unique(pixels)} - {"#ffffff"}


def create_algorithm(name):
    return QgsApplication.processingRegistry().createAlgorithmById(f"semseg:{name.replace('-', '')}")


def get_legend(layer):
    return {category.value(): category.label() for category in layer.renderer().categories()}


def load_layer(path):
    layer = QgsPointCloudLayer(str(path), Path(path).stem, "pdal")
    return wait_for_index(QgsProject.instance().addMapLayer(layer))


def read_classes(path):
    return np.array(laspy.read(path).classification)


def draw_squares(layer, cloud, truth, code, count):
    """Add squares of 5 m around points of the class `code` that have only such points, or ground, near them."""
    xy, square_count = cloud.xyz[:, :2], 0
    for centre in np.random.default_rng(0).permutation(xy[truth == code]):
        if square_count < count and set(truth[(abs(xy - centre) < 2.5).all(axis=1)]) <= {code, 2}:
            feature, square_count = QgsFeature(layer.fields()), square_count + 1
            feature.setGeometry(QgsGeometry.fromRect(QgsRectangle.fromCenterAndSize(QgsPointXY(*centre), 5, 5)))
            feature["class"] = code
            layer.addFeature(feature)


def has_ended(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


def run_qgis_process(*arguments, **variables):
    executable = shutil.which("qgis_process")
    command = [executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env={**os.environ, **variables})


@pytest.fixture(autouse=True)
def reset_desktop():
    """Fail a test whose slots raised, which Qt only prints, and leave an empty project."""
    exceptions, original_hook = [], sys.excepthook
    sys.excepthook = lambda exception_type, error, trace: exceptions.append(error)
    yield
    wait_for_tasks()
    if editor_dock := plugins["semseg_plugin"].desktop.editor.dock:
        editor_dock.release_document()  # otherwise the editor prompts to save the edits
        editor_dock.close()
    for layer in iface.editableLayers():
        layer.rollBack()  # otherwise QGIS prompts to save the edits
    QgsProject.instance().clear()
    iface.messageBar().clearWidgets()
    collect_garbage()
    sys.excepthook = original_hook
    if exceptions:
        raise exceptions[0]


@pytest.fixture(scope="session")
def scene_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("scenes")
    run_algorithm("createsample", SIZE=90, DENSITY=2, OUTPUT=directory / "labelled.laz")
    cloud = laspy.read(directory / "labelled.laz")
    cloud.classification[:] = 1
    cloud.write(directory / "raw.laz")
    return directory


@pytest.fixture
def labelled_path(scene_directory, tmp_path):
    return Path(shutil.copy(scene_directory / "labelled.laz", tmp_path))


@pytest.fixture
def unclassified_path(scene_directory, tmp_path):
    """The labelled scene with every class set to 1."""
    return Path(shutil.copy(scene_directory / "raw.laz", tmp_path))


@pytest.fixture
def extra_bytes_path(unclassified_path):
    cloud = laspy.read(unclassified_path)
    cloud.add_extra_dim(laspy.ExtraBytesParams("Amplitude", "f4"))
    cloud.write(unclassified_path.with_name("extra.laz"))
    return unclassified_path.with_name("extra.laz")


@pytest.fixture(scope="session")
def forest_path(scene_directory):
    model = scene_directory / "forest.safetensors"
    run_algorithm("trainforest", INPUT=[str(scene_directory / "labelled.laz")], TREES=5, SAMPLES=20_000, OUTPUT=model)
    return model


@pytest.fixture
def engine_python():
    return find_interpreter()


@pytest.fixture
def patched_engine(engine_python, tmp_path_factory, monkeypatch):
    """Return a function that takes the source of a tool function's body, and makes the worker run it as every tool."""

    def patch(body):
        monkeypatch.delenv("SEMSEG_THREADS", raising=False)
        directory = tmp_path_factory.mktemp("engine")
        indented = "".join(f"    {line}\n" for line in body.strip().splitlines())
        (directory / "start.py").write_text(
            "import os, signal, subprocess, sys, time\n"
            "sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.dirname(sys.argv[1]))))\n"
            "from semseg_plugin.core.output_files import write_atomically\n"
            "from semseg_plugin.runtime import worker\n"
            f"def function(arguments, progress):\n{indented}"
            "for tool in worker.TOOLS:\n"
            "    vars(tool)['function'] = function\n"
            "worker.main()\n"
        )
        (directory / "python").write_text(f'#!/bin/sh\nexec "{engine_python}" "{directory}/start.py" "$@"\n')
        (directory / "python").chmod(0o700)
        monkeypatch.setenv("SEMSEG_PYTHON", str(directory / "python"))
        return directory / "python"

    return patch


@pytest.fixture
def small_cloud_path(labelled_path):
    """Every sixth point of the labelled scene, for tools that are slow."""
    cloud = laspy.read(labelled_path)
    cloud[np.arange(len(cloud)) % 6 == 0].write(labelled_path.with_name("small.laz"))
    return labelled_path.with_name("small.laz")


@pytest.fixture
def desktop():
    return plugins["semseg_plugin"].desktop
