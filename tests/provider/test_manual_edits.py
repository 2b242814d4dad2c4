"""Classes edited in QGIS end up in the file that the user named."""

import ctypes
import struct
import sys

import laspy
import numpy as np
import pytest
from qgis.core import Qgis, QgsPointCloudLayer, QgsProcessingException, QgsProject
from qgis.PyQt import sip
from qgis.utils import iface

from development.gui_automation import wait_for_tasks
from semseg_plugin.core.vpc_reader import read_vpc
from semseg_plugin.gui.edit_watcher import EditWatcher
from tests.clouds import assert_only_classes_differ
from tests.in_qgis import RecordingFeedback, load_layer, read_classes, run_algorithm, run_and_load

pytestmark = pytest.mark.skipif(Qgis.versionInt() < 34400, reason="the tests call the editing API of QGIS 3.44")
POINT_COUNT = 50


def edit_classes(layer, code):
    """Change the first points of the root node, as the 3D view does. The method has no Python binding."""
    function = ctypes.CDLL(f"{sys.prefix}/lib/libqgis_core.so")[
        "_ZN18QgsPointCloudLayer20changeAttributeValueERK19QgsPointCloudNodeIdRK7QVectorIiERK22QgsPointCloudAttributed"
    ]
    function.argtypes, function.restype = [*[ctypes.c_void_p] * 4, ctypes.c_double], ctypes.c_bool
    # A static QVector<int> of Qt 5: reference count, size, capacity, offset of the data, and the data.
    data = struct.pack(f"<iiI4xq{POINT_COUNT}i", -1, POINT_COUNT, 0, 24, *range(POINT_COUNT))
    edit_classes.buffers = [*getattr(edit_classes, "buffers", []), ctypes.create_string_buffer(data)]
    vector = ctypes.c_void_p(ctypes.addressof(edit_classes.buffers[-1]))
    attributes = layer.attributes()
    attribute = attributes.at(attributes.indexOf("Classification"))
    assert layer.isEditable() or layer.startEditing()
    root_node = (ctypes.c_int * 4)()
    assert function(sip.unwrapinstance(layer), root_node, ctypes.byref(vector), sip.unwrapinstance(attribute), code)


def save_edit(layer, code, stop_editing=True):
    edit_classes(layer, code)
    assert layer.commitChanges(stop_editing)
    wait_for_tasks()


def get_coordinates(path, code):
    cloud = laspy.read(path)
    return sorted(map(tuple, cloud.xyz[np.array(cloud.classification) == code].round(3)))


def get_messages():
    return " ".join(item.text() for item in iface.messageBar().items())


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.laz"


@pytest.fixture
def layer(extra_bytes_path, output):
    return run_and_load("classifyground", output, INPUT=extra_bytes_path)


def save_edit_without_watcher(desktop, layer, code):
    """Leave the files as a crash after the save does, or a save without the plugin."""
    desktop.edit_watcher.stop()
    try:
        save_edit(layer, code)
        project_path = layer.source() + ".qgs"
        assert QgsProject.instance().write(project_path)
        QgsProject.instance().clear()
    finally:
        desktop.edit_watcher = EditWatcher(desktop)
    return project_path


def test_each_save_is_written_to_the_named_file(layer, output):
    original = laspy.read(output)
    for code, stop_editing in ((9, False), (17, True)):
        save_edit(layer, code, stop_editing)
        assert len(get_coordinates(output, code)) == POINT_COUNT
        assert get_coordinates(output, code) == get_coordinates(layer.source(), code)
    assert (read_classes(output) != original.classification).sum() == POINT_COUNT
    assert_only_classes_differ(original, laspy.read(output))
    assert f"50 points were written to {output}" in get_messages()


def test_a_save_is_written_to_the_tiles_of_a_vpc(unclassified_path, tmp_path):
    layer = run_and_load("classifyground", tmp_path / "out.vpc", INPUT=unclassified_path)
    save_edit(layer, 9)
    (tile_path,) = read_vpc(tmp_path / "out.vpc")
    assert get_coordinates(tile_path, 9) == get_coordinates(layer.source(), 9) != []


def test_pending_edits_are_written_when_the_project_loads(desktop, layer, output):
    project_path = save_edit_without_watcher(desktop, layer, 9)
    assert 9 not in read_classes(output)
    assert QgsProject.instance().read(project_path)
    wait_for_tasks()
    assert (read_classes(output) == 9).sum() == POINT_COUNT


def test_pending_edits_are_written_before_a_tool_reads_the_file(desktop, layer, output, tmp_path):
    save_edit_without_watcher(desktop, layer, 9)
    run_algorithm("classifynoise", INPUT=output, OUTPUT=tmp_path / "next.laz")
    assert (read_classes(tmp_path / "next.laz") == 9).sum() == (read_classes(output) == 9).sum() == POINT_COUNT


def test_a_rerun_refuses_unsaved_edits_and_archives_saved_ones(layer, output, extra_bytes_path):
    edit_classes(layer, 9)
    with pytest.raises(QgsProcessingException, match="unsaved edits"):
        run_algorithm("classifyground", INPUT=extra_bytes_path, OUTPUT=output)
    assert layer.commitChanges(False)
    wait_for_tasks()
    for _ in range(2):
        feedback = RecordingFeedback()
        run_algorithm("classifyground", feedback, INPUT=extra_bytes_path, OUTPUT=output)
        wait_for_tasks()
    (archive_path,) = output.parent.glob(".semseg/*.edited-*")
    assert (read_classes(archive_path) == 9).sum() == POINT_COUNT and str(archive_path) in feedback.textLog()
    assert 9 not in read_classes(output) and 9 not in read_classes(layer.source())
    assert (
        any(60 < step < 100 for step in feedback.steps)
        and feedback.steps == sorted(feedback.steps)
        and feedback.steps[-1] == 100
    )


def test_a_stale_view_does_not_overwrite_a_newer_file(layer, output, tmp_path):
    cloud = laspy.read(output)
    cloud.classification[-10:] = 6
    cloud.write(output)
    expected = output.read_bytes()
    save_edit(layer, 9)
    assert output.read_bytes() == expected
    assert "was replaced or deleted" in get_messages()
    run_algorithm("classifynoise", INPUT=layer, OUTPUT=tmp_path / "next.laz")
    assert (read_classes(tmp_path / "next.laz") == 9).sum() == POINT_COUNT


def test_an_edited_view_without_a_state_file_is_reported_and_read_itself(layer, output, tmp_path):
    next(output.parent.glob(".semseg/*.state")).unlink()
    save_edit(layer, 9)
    assert "are saved only in" in get_messages()
    run_algorithm("classifynoise", INPUT=layer, OUTPUT=tmp_path / "next.laz")
    assert (read_classes(tmp_path / "next.laz") == 9).sum() == POINT_COUNT


def test_a_layer_of_a_plain_file_cannot_be_edited(unclassified_path, output):
    """If a later QGIS allows this, its edits need a write-back too."""
    layer = run_and_load("classifyground", output, INPUT=unclassified_path)
    assert layer.providerType() == "pdal" and not layer.supportsEditing()


def add_copc_layer(path):
    layer = QgsProject.instance().addMapLayer(QgsPointCloudLayer(str(path), "index", "copc"))
    wait_for_tasks()
    return layer


@pytest.mark.parametrize("is_semseg_output", [True, False])
def test_edits_of_an_index_added_as_a_layer_reach_only_an_output_of_semseg(unclassified_path, output, is_semseg_output):
    if is_semseg_output:
        run_algorithm("classifyground", INPUT=unclassified_path, OUTPUT=output)
    else:
        cloud = laspy.read(unclassified_path)
        cloud.vlrs[:] = [record for record in cloud.vlrs if record.user_id != "semseg"]
        cloud.write(output)
    load_layer(output)
    layer = add_copc_layer(output.with_suffix(".copc.laz"))
    for code in (9, 17):
        save_edit(layer, code)
        assert get_coordinates(output, code) == (get_coordinates(layer.source(), code) if is_semseg_output else [])
    if is_semseg_output:
        QgsProject.instance().clear()
        run_algorithm("classifyground", INPUT=unclassified_path, OUTPUT=output)
        assert (read_classes(output.parent / ".semseg/out.laz.edited-1.copc.laz") == 17).sum() == POINT_COUNT
        assert not output.with_suffix(".copc.laz").exists() and not list(output.parent.glob(".semseg/*.state"))
