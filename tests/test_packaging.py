"""The zip, the wheel and an install from git. The tests inside QGIS show that the zip works."""

import configparser
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest

from development.environments import ENGINE, ROOT
from development.package import build_zip, write_release_zip
from semseg_plugin.runtime import packages

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
MODELS = {f"semseg_plugin/models/{path.name}" for path in ROOT.glob("models/*.safetensors")}


def test_the_zip_meets_the_rules_of_the_plugin_repository(tmp_path):
    archive = build_zip(tmp_path)
    assert archive.stat().st_size < 25_000_000
    with zipfile.ZipFile(archive) as zip_file:
        names = {name for name in zip_file.namelist() if not name.endswith("/")}
        metadata = configparser.ConfigParser()
        metadata.read_string(zip_file.read("semseg_plugin/metadata.txt").decode())
    assert {name.split("/")[0] for name in names} == {"semseg_plugin"}
    assert {"semseg_plugin/__init__.py", "semseg_plugin/LICENSE", *MODELS} <= names
    assert f"semseg_plugin/{metadata['general']['icon']}" in names
    allowed_extensions = {"", ".py", ".pyi", ".typed", ".txt", ".md", ".svg", ".ts", ".safetensors", ".model3", ".json"}
    assert {os.path.splitext(name)[1] for name in names} <= allowed_extensions


def test_the_zip_has_the_given_addresses_and_placeholders_cause_a_warning(tmp_path, capsys):
    settings = {"repository": "https://code.test/a%20b", "tracker": "https://code.test/issues?state=open"}
    with zipfile.ZipFile(write_release_zip(settings, tmp_path)) as zip_file:
        metadata = configparser.ConfigParser()
        metadata.read_string(zip_file.read("semseg_plugin/metadata.txt").decode())
    assert {**settings, "homepage": settings["repository"]}.items() <= dict(metadata["general"]).items()
    warning = capsys.readouterr().err
    assert ("--email" in warning) == ("example.org" in metadata["general"]["email"]) and "--tracker" not in warning


@pytest.mark.parametrize("value", ["", "code.test/issues", "https://code.test/\nversion=9"])
def test_a_malformed_address_is_refused(tmp_path, value):
    with pytest.raises(SystemExit, match="--tracker must be the URL"):
        write_release_zip({"tracker": value}, tmp_path)


def test_set_up_installs_what_pyproject_declares():
    assert PROJECT["requires-python"] == f">={packages.PYTHON_VERSION}"
    assert (ROOT / ".python-version").read_text().strip() == packages.PYTHON_VERSION
    assert list(packages.ENGINE) == PROJECT["dependencies"]
    extras = {"networks": packages.NETWORKS, "csf": packages.CSF, "dask": packages.DASK}
    assert PROJECT["optional-dependencies"] == {name: list(requirements) for name, requirements in extras.items()}


def test_the_development_environment_pins_each_dependency_at_its_declared_version():
    pinned_versions = dict(pin.split("==") for pin in (*ENGINE.pypi, *ENGINE.optional_pypi))
    for requirement in (*packages.ENGINE, *packages.NETWORKS, *packages.CSF, *packages.DASK):
        name, minimum_version = requirement.split(">=")
        assert packages.parse_version(pinned_versions[name]) == packages.parse_version(minimum_version), name


def run_pip(*arguments):
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([sys.executable, "-m", "pip", *map(str, arguments), *options], check=True)


def build_wheel(directory):
    run_pip("wheel", ROOT, "--wheel-dir", directory)
    return next(directory.glob("*.whl"))


def create_git_repository(directory):
    """A repository of the working tree, including uncommitted changes."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", f"--git-dir={directory}/semseg.git"]
    subprocess.run([*git, "init", "--quiet", "--bare"], check=True)
    for command in (["add", "."], ["commit", "--quiet", "--no-gpg-sign", "--message=test"]):
        subprocess.run([*git, f"--work-tree={ROOT}", *command], cwd=ROOT, check=True)
    return f"git+file://{directory}/semseg.git"


@pytest.mark.parametrize("build_source", [build_wheel, create_git_repository])
def test_an_installed_semseg_works_outside_the_checkout(build_source, tmp_path):
    site = tmp_path / "site"
    run_pip("install", build_source(tmp_path), "--target", site)
    assert all((site / model).is_file() for model in MODELS)
    assert all((site / "semseg_plugin" / name).is_file() for name in ("py.typed", "api.pyi"))
    command = [site / "bin" / "semseg", "create-sample", "sample.laz", "--size", "30"]
    subprocess.run(command, cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(site)}, check=True)
    assert (tmp_path / "sample.laz").stat().st_size > 1000
