"""The tests and the linters."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from . import desktop, pyqt6
from .compatibility import check_python_versions
from .environments import ACTIONLINT, OLDEST_QGIS, QGIS, ROOT, ensure_environment

_QGIS_TEST_DIRECTORIES = ("tests/provider", "tests/gui", "tests/runtime")
_NO_TESTS_MATCHED = 5  # pytest's exit code


def run_command(command: Sequence[str], working_directory: Path | None = None) -> int:
    """Run `command` and return its exit code. "semseg" is the checkout's command line."""
    if command and command[0] == "semseg":
        command = [sys.executable, "-m", "semseg_plugin.cli", *command[1:]]
    variables = desktop.get_qgis_variables(QGIS) if command and command[0] in ("qgis", "qgis_process") else None
    return subprocess.run(command or ["bash"], cwd=working_directory, env=variables).returncode


def run_tests(arguments: Sequence[str], oldest_qgis: bool) -> int:
    """Run the engine's tests with plain pytest, the plugin's inside the desktop, and the widgets' under PyQt6."""
    paths = [argument for argument in arguments if argument.startswith("tests/")]
    options = [argument for argument in arguments if argument not in paths]
    engine_paths = [path for path in paths if not path.startswith((*_QGIS_TEST_DIRECTORIES, pyqt6.TEST_DIRECTORY))]
    qgis_paths = [path for path in paths or _QGIS_TEST_DIRECTORIES if path.startswith(_QGIS_TEST_DIRECTORIES)]
    pyqt6_paths = [path for path in paths or [pyqt6.TEST_DIRECTORY] if path.startswith(pyqt6.TEST_DIRECTORY)]
    engine_command = [sys.executable, "-m", "pytest", *engine_paths, *options]
    if not paths and not oldest_qgis:
        exit_codes = _run_all_tests(engine_command, options)
    else:
        exit_codes = [run_command(engine_command, ROOT)] if engine_paths and not oldest_qgis else []
        if qgis_paths:
            exit_codes.append(_run_qgis_tests([*qgis_paths, *options], oldest_qgis))
    if pyqt6_paths and not oldest_qgis:
        exit_codes.append(pyqt6.run_tests([*pyqt6_paths, *options]))
    return int(not set(exit_codes) <= {0, _NO_TESTS_MATCHED} or 0 not in exit_codes)


def _run_all_tests(engine_command: Sequence[str], options: Sequence[str]) -> list[int]:
    """Run both test sets concurrently, since each uses about one core. The engine's output is printed last."""
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")  # torch's idle threads would spin on the other set's core
    with tempfile.TemporaryFile("w+") as log:
        # At a higher priority than the worker's, the engine's tests would starve the worker that QGIS starts.
        command = ["nice", "-n", "10", *engine_command]
        with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as engine:
            qgis_exit_code = _run_qgis_tests([*_QGIS_TEST_DIRECTORIES, *options], False)
            print("Waiting for the engine's tests.", flush=True)
        log.seek(0)
        shutil.copyfileobj(log, sys.stdout)
    return [engine.returncode, qgis_exit_code]


def _run_qgis_tests(arguments: Sequence[str], oldest_qgis: bool) -> int:
    # The fixtures of tests/conftest.py need the checkout's engine, which QGIS must not import.
    pytest_arguments = ["--noconftest", "-p", "tests.in_qgis", "-o", "pythonpath=", *arguments]
    if not oldest_qgis:
        return desktop.run_module("pytest", pytest_arguments)
    display = desktop.get_display_variables(required=True)
    return desktop.run_module("pytest", pytest_arguments, OLDEST_QGIS, True, **display)


def run_linters() -> int:
    commands = [
        ["ruff", "check", "."],
        ["ruff", "format", "--check", "."],
        ["mypy"],
        ["lint-imports", "--no-cache"],
        [f"{ensure_environment(ACTIONLINT)}/bin/actionlint", *map(str, ROOT.glob(".github/workflows/*.yml"))],
        # The QGIS plugin repository runs these and detect-secrets on an upload.
        ["flake8", "--select=QGS1,QGS4", "semseg_plugin"],
        ["bandit", "--quiet", "--recursive", "semseg_plugin"],
    ]
    failed_checks = [command[0] for command in commands if run_command(command, ROOT)]
    if _has_secrets():
        failed_checks.append("detect-secrets")
    if not pyqt6.check_qt_calls():
        failed_checks.append("PyQt6")
    if not check_python_versions():
        failed_checks.append("Python versions")
    print(f"Failed: {', '.join(failed_checks)}" if failed_checks else "All linters pass.")
    return int(bool(failed_checks))


def _has_secrets() -> bool:
    command = ["detect-secrets", "scan", "--all-files", "--no-verify", "--exclude-files", "__pycache__"]
    command += ["semseg_plugin", "i18n", "metadata.txt"]
    secrets_by_path = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)["results"]
    for path, secrets in secrets_by_path.items():
        for secret in secrets:
            print(f"{path}:{secret['line_number']}: {secret['type']}")
    return bool(secrets_by_path)
