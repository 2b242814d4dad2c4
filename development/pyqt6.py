"""Checks under PyQt6, the bindings of QGIS 4. Of QGIS, the environment has only `qgis.PyQt`, which is pure Python."""

from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from .environments import QGIS, ROOT, EnvironmentSpec, ensure_environment, get_activated_variables, install_packages

TEST_DIRECTORY = "tests/pyqt6"
PYQT6 = EnvironmentSpec(
    "pyqt6",
    # Qt's wheel links these libraries without including them.
    ("python=3.12", "dbus", "fontconfig", "fonts-conda-forge", "libegl", "libgl", "libglib", "libxkbcommon"),
    ("numpy==2.5.5", "pyqt6==6.12.2", "pyqtgraph==0.13.7", "pytest==9.2.0"),  # the pyqtgraph that Set up installs
)
_MYPY_CONFIGURATION = """\
[mypy]
check_untyped_defs = True
strict_optional = False
ignore_missing_imports = True

[mypy-semseg_plugin.engine.*,numpy.*,pyqtgraph.*]
follow_imports = skip
follow_imports_for_stubs = True
"""
# The errors that concern a member of Qt. An object that is declared as one of three base classes is often a subclass.
_QT_ERROR = re.compile(
    r'error: (Module "qgis\.PyQt|"(type\[)?(?!(QObject|QWidget|QEvent)")Q[\w.]+\]?" has no attribute '
    r'(?!"convertFromPlainText"))'  # QtGui adds it at run time
    r'|error: .*(of|to|for) "Q\w+".*\[(arg-type|call-arg|call-overload)\]'
)


def run_tests(arguments: Sequence[str]) -> int:
    prefix = ensure_environment(PYQT6, _create_environment)
    variables = get_activated_variables(prefix, LD_LIBRARY_PATH=f"{prefix}/lib", QT_QPA_PLATFORM="offscreen")
    command = [f"{prefix}/bin/python", "-m", "pytest", f"--confcutdir={TEST_DIRECTORY}", *arguments]
    return subprocess.run(command, cwd=ROOT, env=variables).returncode


def check_qt_calls(package: Path = ROOT / "semseg_plugin") -> bool:
    """Type-check every module that imports Qt against PyQt6, including those that need QGIS to run."""
    prefix = ensure_environment(PYQT6, _create_environment)
    paths = [path for path in package.rglob("*.py") if b"qgis.PyQt" in path.read_bytes()]
    cache_directory = ROOT / ".mypy_cache" / "pyqt6"
    cache_directory.mkdir(parents=True, exist_ok=True)
    (cache_directory / "mypy.ini").write_text(_MYPY_CONFIGURATION)
    command = [sys.executable, "-m", "mypy", f"--config-file={cache_directory}/mypy.ini", "--python-version=3.12"]
    command += [f"--cache-dir={cache_directory}", f"--python-executable={prefix}/bin/python"]
    result = subprocess.run([*command, *map(str, paths)], cwd=ROOT, capture_output=True, text=True)
    has_finished = "source file" in result.stdout
    errors = (
        list(filter(_QT_ERROR.search, result.stdout.splitlines())) if has_finished else [result.stdout + result.stderr]
    )
    for error in errors:
        print(f"PyQt6: {error}")
    return not errors


def _create_environment(spec: EnvironmentSpec, prefix: Path) -> None:
    install_packages(spec, prefix)
    site_directory = prefix / "lib" / "python3.12" / "site-packages"
    shim_directory = site_directory / "qgis" / "PyQt"
    shim_directory.mkdir(parents=True)
    (shim_directory / "py.typed").touch()
    # QGIS's build generates these modules from templates whose only variable is Qt's major version.
    for path in Path(ensure_environment(QGIS), "share", "qgis", "python", "qgis", "PyQt").glob("*.py"):
        (shim_directory / path.name).write_text(path.read_text().replace("PyQt5", "PyQt6").replace("5 == 6", "True"))
    # The stubs omit that a constructor takes Qt properties as keyword arguments.
    for path in (site_directory / "PyQt6").glob("*.pyi"):
        path.write_text(re.sub(r"(def __init__\(self[^*\n]*)\) ->", r"\1, **properties: object) ->", path.read_text()))
