"""Set up, with the real installer. To avoid the download, the engine's packages are one wheel that links to ours.

`python3 dev.py walkthrough` installs the real ones.
"""

import shutil
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest
from qgis.core import QgsProcessingException

from development.gui_automation import find_notification_button
from semseg_plugin.gui import plots
from semseg_plugin.provider.feedback import FeedbackListener
from semseg_plugin.runtime import installation, packages, private_environment, uv_wheel
from semseg_plugin.runtime.client import run_in_worker
from semseg_plugin.runtime.interpreters import find_interpreter
from semseg_plugin.runtime.platforms import Platform, detect_platform
from semseg_plugin.tools import classify_network
from tests.in_qgis import RecordingFeedback, create_algorithm, run_algorithm
from tests.qgis_network import trust_authority


def write_wheel(directory, name, files):
    files = {
        **files,
        f"{name}-1.dist-info/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n",
        f"{name}-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{name}-1.dist-info/RECORD": "",
    }
    with zipfile.ZipFile(directory / f"{name}-1-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)
    return (str(directory / f"{name}-1-py3-none-any.whl"),)


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheels")
    command = [f"{sys.prefix}/bin/python", "-m", "pip", "download", "--no-deps", "--retries=1", "--dest", directory]
    if subprocess.run([*command, f"uv=={uv_wheel.VERSION}", "pyqtgraph==0.13.7"], capture_output=True).returncode:
        pytest.skip("the package index cannot be reached")
    return directory


@pytest.fixture(autouse=True)
def uninstalled_engine(engine_python, tmp_path, monkeypatch):
    (site,) = engine_python.parents[1].glob("lib/python3.??/site-packages")
    monkeypatch.delenv("SEMSEG_PYTHON", raising=False)
    monkeypatch.setattr(packages, "ENGINE", write_wheel(tmp_path, "linked", {"linked.pth": str(site)}))
    monkeypatch.setattr(packages, "CSF", (str(tmp_path / "no-compiler"),))
    yield
    shutil.rmtree(private_environment.get_root_directory(), ignore_errors=True)


def use_index(url, monkeypatch):
    monkeypatch.setenv("UV_DEFAULT_INDEX", url)
    monkeypatch.setenv("PIP_CONFIG_FILE", "/dev/null")


def list_environments():
    return sorted(private_environment.get_root_directory().glob("environment-*"))


def get_set_up_error(log=None, **values):
    with pytest.raises(QgsProcessingException) as raised:
        run_algorithm("setup", log, TORCH="none", **values)
    assert "Traceback" not in str(raised.value)
    return str(raised.value)


def test_install_fail_cancel_repair_and_remove(wheels, unclassified_path, tmp_path, monkeypatch):
    log, original_path = RecordingFeedback(), sorted(sys.path)
    run_algorithm("setup", log, TORCH="none")
    (first_environment,) = list_environments()
    assert find_interpreter().is_relative_to(first_environment)
    assert "The self-test passed" in log.textLog() and "Device: CPU" in log.textLog()
    assert "requires a C++ compiler" in log.textLog()
    assert log.steps == sorted(log.steps) and len(log.steps) > 10
    assert find_notification_button().text() == "Classify tile…"

    pyqtgraph = plots.load_pyqtgraph()
    assert pyqtgraph.__file__.startswith(str(first_environment)) and sys.modules.get("pyqtgraph") is not pyqtgraph
    assert sorted(sys.path) == original_path

    with monkeypatch.context() as patch:
        patch.setattr(packages, "ENGINE", write_wheel(tmp_path, "empty", {}))
        assert "cannot load a package" in get_set_up_error(WHEELS=wheels)
    cancelling_log = RecordingFeedback()
    cancelling_log.progressChanged.connect(lambda percent: percent > 10 and cancelling_log.cancel())
    assert "Cancelled" in get_set_up_error(cancelling_log, WHEELS=wheels)
    assert list_environments() == [first_environment]
    assert run_algorithm("classifyground", INPUT=unclassified_path, OUTPUT=tmp_path / "out.laz")["CHANGED"] > 0

    shutil.rmtree(first_environment / "engine" / "lib")
    log = RecordingFeedback()
    run_algorithm("setup", log, WHEELS=wheels)
    (second_environment,) = list_environments()
    assert second_environment != first_environment and "Download: about 0.0 GB" in log.textLog()
    assert "does not include PyTorch" in log.textLog() and "does not include the cloth" in log.textLog()

    run_algorithm("setup", ACTION="remove")
    assert not private_environment.get_root_directory().exists()


def test_an_unsupported_platform_is_rejected_before_any_download(monkeypatch):
    monkeypatch.setattr(installation, "detect_platform", lambda: Platform("darwin", "x86_64", (24, 0)))
    assert "no build for Python 3.15" in get_set_up_error()
    assert not private_environment.get_root_directory().exists()


def test_a_wheel_directory_without_uv_is_reported(tmp_path):
    assert f"{tmp_path} has no wheel of uv" in get_set_up_error(WHEELS=tmp_path)
    assert not list_environments()


def test_a_truncated_wheel_is_reported(tmp_path):
    (tmp_path / "scipy-1-py3-none-any.whl").write_bytes(b"PK")
    assert "scipy-1-py3-none-any.whl is corrupt or incomplete" in get_set_up_error(WHEELS=tmp_path)


def test_free_space_is_checked_before_any_download(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0.4e9))
    log = RecordingFeedback()
    assert "but only 0.4 GB are free" in get_set_up_error(log)
    download_size, disk_size = detect_platform().get_spec().sizes["none"]
    assert f"Download: about {download_size} GB. On disk: about {disk_size} GB." in log.textLog()
    assert not any(private_environment.get_root_directory().iterdir())


def test_the_dialog_gives_the_sizes_for_this_platform():
    algorithm = create_algorithm("setup")
    options = algorithm.parameterDefinition("TORCH").options()
    download_size, disk_size = detect_platform().get_spec().sizes["cuda"]
    assert options[0] == f"GPU if available ({download_size} GB to download, {disk_size} GB on disk)"


def test_pip_gets_the_home_of_the_python_of_qgis(http_server, monkeypatch):
    """As on macOS, that Python cannot start with the variables of the QGIS process."""
    monkeypatch.setenv("PYTHONHOME", "/nonexistent")
    server = http_server()
    use_index(f"{server.url}/simple", monkeypatch)
    get_set_up_error()
    assert server.requested_paths == ["/simple/uv/"]


def test_the_bundle_action_runs_the_bundle_command(http_server, tmp_path, monkeypatch):
    """tests/test_bundle.py covers the command itself."""
    assert "Choose an empty folder" in get_set_up_error(ACTION="bundle")
    server, log = http_server(), RecordingFeedback()
    use_index(server.url, monkeypatch)
    assert "The bundle is incomplete" in get_set_up_error(log, ACTION="bundle", PLATFORM="macos", WHEELS=tmp_path)
    assert server.requested_paths == ["/uv/"] and "Download: about 0.2 GB" in log.textLog()


def test_downloads_go_through_the_proxy_of_qgis(http_server, set_proxy, monkeypatch):
    """The server is both the proxy and the index. Only a proxy request has an absolute URL as its path."""
    server = http_server()
    use_index(f"{server.url}/simple", monkeypatch)
    set_proxy(server.server_port)
    assert "check the proxy" in get_set_up_error()
    assert server.requested_paths == [f"{server.url}/simple/uv/"]


def test_pip_and_uv_trust_the_authorities_of_qgis_despite_the_variables_of_osgeo4w(
    wheels, http_server, certificate_path, tmp_path, monkeypatch
):
    shutil.copytree(wheels, tmp_path / "index" / "uv")
    server = http_server(tmp_path / "index", certificate_path)
    use_index(server.url, monkeypatch)
    monkeypatch.setenv("SSL_CERT_FILE", f"{sys.prefix}/ssl/cacert.pem")
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path / "nonexistent"))
    assert "CERTIFICATE_VERIFY_FAILED" in get_set_up_error() and not server.requested_paths
    with trust_authority(certificate_path):
        assert "pyqtgraph was not found" in get_set_up_error()
    assert server.requested_paths[0] == "/uv/" and server.requested_paths[-1] == "/pyqtgraph/"


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        ("raise RuntimeError('CUDA error: no kernel image')", "no kernel image"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "crashed"),
    ],
)
def test_a_gpu_that_fails_the_self_test_is_replaced_by_the_cpu(failure, cause, patched_engine, unclassified_path):
    script = patched_engine("progress.info('Device: {name}', name=getattr(arguments, 'device', ''))\nreturn {}")
    script = script.with_name("start.py")
    patches = (
        f"def test_device(*_):\n    {failure}\n"
        "from semseg_plugin.runtime.commands import SELF_TEST, TEST_DEVICE\n"
        "vars(SELF_TEST)['function'] = lambda *_: {'has_torch': True, 'python': '3'}\n"
        "vars(TEST_DEVICE)['function'] = test_device\n"
    )
    script.write_text(script.read_text().replace("worker.main()", f"{patches}worker.main()"))
    log = RecordingFeedback()
    run_algorithm("setup", log, ACTION="test")
    assert "Networks will run on the CPU. The GPU failed the self-test" in log.textLog() and cause in log.textLog()
    for requested_device, expected_device in (("auto", "cpu"), ("cuda", "cuda")):
        log = RecordingFeedback()
        values = {
            "input": unclassified_path,
            "output": unclassified_path.with_name("a.laz"),
            "device": requested_device,
        }
        run_in_worker(classify_network.TOOL, values, FeedbackListener(log, print))
        assert f"Device: {expected_device}" in log.textLog()
        assert (cause in log.textLog()) == (requested_device == "auto")
