"""The offline bundle command, with the real uv and a local package index. tests/runtime installs from a bundle."""

import hashlib
import json
import subprocess
import sys
import tarfile
import zipfile

import pytest

from semseg_plugin import bundle
from semseg_plugin.runtime import packages, uv_wheel
from tests.file_server import serve_directory

PYTHON_ARCHIVE = "20260101/cpython-3.15.0+20260101-windows.tar.gz"


def write_wheel(directory, name, version, tag="py3-none-any", requirement=None):
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    with zipfile.ZipFile(directory / f"{name}-{version}-{tag}.whl", "w") as wheel:
        requirement_line = f"Requires-Dist: {requirement}\n" if requirement else ""
        wheel.writestr(f"{name}-{version}.dist-info/METADATA", metadata + requirement_line)


@pytest.fixture(scope="module")
def index_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("index")
    command = [sys.executable, "-m", "pip", "download", "--retries=1", "--dest", directory, f"uv=={uv_wheel.VERSION}"]
    if subprocess.run(command, capture_output=True).returncode:
        pytest.skip("the package index cannot be reached")
    write_wheel(directory, "uv", uv_wheel.VERSION, "py3-none-win_amd64")
    for tag in ("cp315-cp315-win_amd64", "cp314-cp314-win_amd64", "cp315-cp315-manylinux_2_28_x86_64"):
        write_wheel(directory, "engine", "1", tag, "console; sys_platform == 'win32'")
    for name, version in (("console", "1"), ("torch", "2.16"), ("pyqtgraph", "0.13.7"), ("pyqtgraph", "0.13.3")):
        write_wheel(directory, name, version)
    for wheel in directory.glob("*.whl"):
        page = directory / wheel.name.partition("-")[0] / "index.html"
        page.parent.mkdir(exist_ok=True)
        with page.open("a") as file:
            file.write(f'<a href="../{wheel.name}#sha256={hashlib.sha256(wheel.read_bytes()).hexdigest()}">a</a>')
    (directory / PYTHON_ARCHIVE).parent.mkdir()
    with tarfile.open(directory / PYTHON_ARCHIVE, "w:gz") as archive:
        archive.add(__file__, "python/python.exe")
    return directory


@pytest.fixture
def server(index_directory, tmp_path, monkeypatch):
    with serve_directory(index_directory) as server:
        download = {"name": "cpython", "arch": {"family": "x86_64"}, "os": "windows", "libc": "none"}
        download |= {"major": 3, "minor": 15, "patch": 0, "url": f"{server.url}/{PYTHON_ARCHIVE}"}
        (tmp_path / "pythons.json").write_text(json.dumps({"cpython-3.15.0-windows-x86_64-none": download}))
        monkeypatch.setenv("UV_PYTHON_DOWNLOADS_JSON_URL", str(tmp_path / "pythons.json"))
        monkeypatch.setenv("UV_DEFAULT_INDEX", server.url)
        monkeypatch.setenv("PIP_CONFIG_FILE", "/dev/null")
        monkeypatch.setattr(packages, "ENGINE", ("engine",))
        yield server


def test_a_bundle_for_windows_is_built_repaired_and_never_mixed(server, tmp_path, capsys):
    directory = tmp_path / "bundle é"
    assert bundle.main(["windows", str(directory), "--torch", "cpu"]) == 0
    files = {path.relative_to(directory).as_posix() for path in directory.rglob("*") if path.is_file()}
    pure_wheels = ("console-1", "torch-2.16", "pyqtgraph-0.13.7", "pyqtgraph-0.13.3")
    assert files == {
        "engine-1-cp315-cp315-win_amd64.whl",
        f"uv-{uv_wheel.VERSION}-py3-none-win_amd64.whl",
        f"python/{PYTHON_ARCHIVE}",
        *(f"{name}-py3-none-any.whl" for name in pure_wheels),
    }

    (directory / "console-1-py3-none-any.whl").write_bytes(b"PK")
    capsys.readouterr()
    assert bundle.main(["windows", str(directory), "--torch", "cpu"]) == 0
    downloads = [line for line in capsys.readouterr().out.splitlines() if line.startswith("Downloading")]
    assert downloads == ["Downloading console-1-py3-none-any.whl"]

    assert bundle.main(["windows", str(directory), "--torch", "none"]) == 1
    assert "has wheels of another bundle, such as torch-2.16" in capsys.readouterr().err


@pytest.mark.parametrize(("name", "sha256"), [("a.whl", "0" * 64), ("python.tar.gz", "")])
def test_a_corrupt_download_is_not_kept(name, sha256, server, tmp_path):
    download = bundle.Download(f"{server.url}/engine/index.html", tmp_path / "bundle" / name, sha256)
    with pytest.raises(bundle.SemsegError, match="the file is corrupt"):
        bundle._fetch_file(download)
    assert not any((tmp_path / "bundle").iterdir())
