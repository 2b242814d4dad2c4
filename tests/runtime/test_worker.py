"""The worker, and the selection of its interpreter."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from qgis import processing
from qgis.core import QgsProcessingContext, QgsSettings

from development.gui_automation import wait_until
from semseg_plugin.core.errors import SemsegError
from semseg_plugin.core.progress import Listener
from semseg_plugin.runtime import client, interpreters, packages, private_environment
from semseg_plugin.tools import TOOLS
from tests.in_qgis import has_ended

SAMPLE = next(tool for tool in TOOLS if tool.name == "create-sample")
LAUNCH = Path(client.__file__).with_name("launch.py")


def run_sample(tmp_path, **options):
    return client.run_in_worker(SAMPLE, {"output": tmp_path / "out.laz"}, Listener(), **options)


def test_stray_output_does_not_corrupt_the_event_stream(patched_engine, tmp_path):
    patched_engine("""
print('{"event": "cancelled"}', flush=True)
os.write(1, b"half a line")
subprocess.run(["sh", "-c", "cat; yes | head -c 1000000"])
return {"points": 7}
""")
    assert run_sample(tmp_path)["points"] == 7


def test_the_worker_gets_threads_but_nothing_else_of_qgis(patched_engine, tmp_path):
    patched_engine('return {"environment": dict(os.environ), "modules": list(sys.modules)}')
    results = run_sample(tmp_path, threads=3)
    assert results["environment"]["SEMSEG_THREADS"] == "3"
    assert "PYTHONPATH" in os.environ and not {"PYTHONPATH", "PROJ_DATA"} & set(results["environment"])
    assert not {"qgis", "numpy", "torch"} & set(results["modules"])


def test_the_thread_setting_of_processing_reaches_the_worker(patched_engine, tmp_path):
    patched_engine('return {"points": int(os.environ["SEMSEG_THREADS"])}')
    context = QgsProcessingContext()
    context.setMaximumThreads(5)
    assert processing.run("semseg:createsample", {"OUTPUT": str(tmp_path / "a.laz")}, context=context)["POINTS"] == 5


def test_an_internal_error_includes_its_traceback(patched_engine, tmp_path):
    patched_engine("return 1 / 0")
    with pytest.raises(SemsegError, match=r"(?s)Please report.*ZeroDivisionError"):
        run_sample(tmp_path)


def test_an_early_exit_reports_the_exit_code(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMSEG_PYTHON", "/bin/false")
    with pytest.raises(SemsegError, match="ended with code 1"):
        run_sample(tmp_path)


def test_the_worker_exits_and_deletes_temporary_files_when_qgis_exits(patched_engine, tmp_path):
    python = patched_engine("""
with write_atomically(arguments.output, progress) as path:
    progress.info("child {number}", number=subprocess.Popen(["sleep", "9999"]).pid)
    time.sleep(9999)
""")
    worker = subprocess.Popen([python, LAUNCH], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1)
    job = {"tool": SAMPLE.name, "values": {"output": str(tmp_path / "out.laz")}, "locale": "en"}
    print(json.dumps(job), file=worker.stdin)
    child = json.loads(next(line for line in worker.stdout if "child" in line))["message"]["arguments"]["number"]
    assert os.listdir(tmp_path)
    worker.stdin.close()
    worker.stdout.close()
    wait_until(lambda: worker.poll() is not None and has_ended(child))
    assert not os.listdir(tmp_path)


@pytest.fixture
def installed_environment(tmp_path, monkeypatch):
    monkeypatch.delenv("SEMSEG_PYTHON")
    monkeypatch.setattr(private_environment, "get_root_directory", lambda: tmp_path)
    environment = private_environment.PrivateEnvironment(tmp_path / "environment-a")
    environment.python.parent.mkdir(parents=True)
    environment.python.touch()
    environment.make_current()
    return environment


def test_interpreter_precedence(installed_environment, monkeypatch):
    assert interpreters.find_interpreter() == installed_environment.python
    try:
        QgsSettings().setValue("Processing/Configuration/SEMSEG_PYTHON", "/bin/true")
        assert interpreters.find_interpreter() == Path("/bin/true")
        monkeypatch.setenv("SEMSEG_PYTHON", "/bin/false")
        assert interpreters.find_interpreter() == Path("/bin/false")
    finally:
        QgsSettings().remove("Processing/Configuration/SEMSEG_PYTHON")


def test_an_engine_without_a_requirements_file_needs_set_up_again(installed_environment, tmp_path):
    (installed_environment.directory / "requirements").unlink()
    assert not interpreters.has_engine()
    with pytest.raises(SemsegError, match="Run Set up again"):
        run_sample(tmp_path)


@pytest.mark.parametrize(("name", "value"), [("PYTHON_VERSION", "3.99"), ("ENGINE", ("new-package>=1",))])
def test_changed_requirements_need_set_up_again(name, value, installed_environment, tmp_path, monkeypatch):
    monkeypatch.setattr(packages, name, value)
    with pytest.raises(SemsegError, match="Run Set up again"):
        run_sample(tmp_path)


def test_a_python_before_3_12_is_reported_as_too_old(tmp_path):
    with pytest.raises(SemsegError, match=r"is Python 3\.11\.\d+, which is too old"):
        run_sample(tmp_path, python=interpreters.find_qgis_python())


@pytest.mark.parametrize(
    ("platform", "executable", "prefix", "python"),
    [
        ("win32", "C:/QGIS/bin/qgis-bin.exe", "C:/QGIS/apps/Python312", "C:/QGIS/apps/Python312/python.exe"),
        ("darwin", "/QGIS.app/Contents/MacOS/QGIS", "/elsewhere", "/QGIS.app/Contents/MacOS/bin/python3.12"),
        ("linux", "/usr/bin/qgis", "/usr", "/usr/bin/python3.12"),
    ],
)
def test_the_python_of_qgis_is_never_qgis_itself(platform, executable, prefix, python):
    candidates = interpreters.list_python_candidates(platform, Path(executable), Path(prefix), (3, 12))
    assert Path(python) in candidates and Path(executable) not in candidates
