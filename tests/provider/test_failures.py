"""Each failure gives one clear message, no traceback, and no partial output."""

import os

import pytest
from qgis.core import QgsApplication, QgsProcessingException

from development.gui_automation import wait_until
from semseg_plugin.tools import TOOLS
from tests.in_qgis import RecordingFeedback, has_ended, run_algorithm

PARTIAL_WRITE_SOURCE = """
with write_atomically(arguments.output, progress) as path:
    path.write_text("half")
    progress.advance(0.5)
    {}
"""


def get_failure_message(name, directory, feedback=None, **values):
    """Run a tool that must fail, and return its message."""
    output = directory / ("out.safetensors" if name.startswith("train") else "out.laz")
    output.write_text("earlier")
    expected_files = sorted(os.listdir(directory))
    with pytest.raises(QgsProcessingException) as raised:
        run_algorithm(name, feedback, OUTPUT=output, **values)
    assert "Traceback" not in str(raised.value)
    assert output.read_text() == "earlier"
    assert sorted(os.listdir(directory)) == expected_files
    return str(raised.value)


def create_cancelling_feedback():
    feedback = RecordingFeedback()
    feedback.progressChanged.connect(feedback.cancel)
    return feedback


def test_a_missing_input(tmp_path):
    assert "absent.laz" in get_failure_message("classifyground", tmp_path, INPUT=tmp_path / "absent.laz")


def test_a_truncated_input(unclassified_path, tmp_path):
    unclassified_path.write_bytes(unclassified_path.read_bytes()[:20_000])
    assert "raw.laz" in get_failure_message("classifyground", tmp_path, INPUT=unclassified_path)


def test_an_unlabelled_input(unclassified_path, tmp_path):
    assert "unlabelled" in get_failure_message("trainforest", tmp_path, INPUT=[str(unclassified_path)])


def test_a_missing_engine(unclassified_path, tmp_path, monkeypatch):
    monkeypatch.delenv("SEMSEG_PYTHON", raising=False)
    assert "Run Set up" in get_failure_message("classifyground", tmp_path, INPUT=unclassified_path)
    provider = QgsApplication.processingRegistry().providerById("semseg")
    provider.refreshAlgorithms()
    assert len(provider.algorithms()) > len(TOOLS)


def test_a_python_without_the_packages(engine_python, unclassified_path, tmp_path, tmp_path_factory, monkeypatch):
    python = tmp_path_factory.mktemp("bare") / "python"
    python.write_text(f'#!/bin/sh\nexec "{engine_python}" -S "$@"\n')
    python.chmod(0o700)
    monkeypatch.setenv("SEMSEG_PYTHON", str(python))
    message = get_failure_message("classifyground", tmp_path, INPUT=unclassified_path)
    assert "cannot load a package" in message and "Run Set up" in message


def test_missing_or_non_executable_python(unclassified_path, tmp_path, monkeypatch):
    monkeypatch.setenv("SEMSEG_PYTHON", str(tmp_path / "python"))
    assert "There is no Python at" in get_failure_message("classifyground", tmp_path, INPUT=unclassified_path)
    monkeypatch.setenv("SEMSEG_PYTHON", str(unclassified_path))
    assert "could not be started" in get_failure_message("classifyground", tmp_path, INPUT=unclassified_path)


def test_a_killed_worker(unclassified_path, tmp_path, patched_engine):
    patched_engine(PARTIAL_WRITE_SOURCE.format("os.kill(os.getpid(), signal.SIGKILL)"))
    assert "crashed or was killed" in get_failure_message("classifyground", tmp_path, INPUT=unclassified_path)


def test_cancel(unclassified_path, tmp_path):
    assert "Cancelled" in get_failure_message(
        "classifyground", tmp_path, create_cancelling_feedback(), INPUT=unclassified_path
    )


def test_cancel_kills_unresponsive_tool_and_child_processes(unclassified_path, tmp_path, patched_engine):
    start_child = 'progress.info("child {number}", number=subprocess.Popen(["sleep", "9999"]).pid)'
    patched_engine(start_child + PARTIAL_WRITE_SOURCE.format("time.sleep(9999)"))
    feedback = create_cancelling_feedback()
    assert "Cancelled" in get_failure_message("classifyground", tmp_path, feedback, INPUT=unclassified_path)
    child = int(feedback.textLog().partition("child ")[2].split()[0])
    assert wait_until(lambda: has_ended(child))


def test_cancel_in_a_slow_training_step_waits_for_the_model(labelled_path, tmp_path, patched_engine):
    patched_engine("""
progress.listener.measured("training_started", {})
progress.advance(0.5)
time.sleep(1.5)
arguments.output.write_text("best so far")
return {}
""")
    run_algorithm(
        "trainnetwork", create_cancelling_feedback(), INPUT=[str(labelled_path)], OUTPUT=tmp_path / "model.safetensors"
    )
    assert (tmp_path / "model.safetensors").read_text() == "best so far"


def test_cancelled_tool_can_save_partial_result(labelled_path, tmp_path, patched_engine):
    patched_engine("""
progress.advance(0.5)
while not progress.listener.is_cancelled():
    time.sleep(0.01)
arguments.output.write_text("best so far")
return {"mean_iou": 0.5}
""")
    result = run_algorithm(
        "trainforest", create_cancelling_feedback(), INPUT=[str(labelled_path)], OUTPUT=tmp_path / "model.safetensors"
    )
    assert result["MEAN_IOU"] == 0.5
    assert (tmp_path / "model.safetensors").read_text() == "best so far"
