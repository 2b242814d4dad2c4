"""The two limits on language features: Python 3.9 for the modules that QGIS imports, and 3.12 for the engine."""

from __future__ import annotations

import ast
import importlib.util
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from .environments import OLDEST_PYTHON, ROOT, ensure_environment

_QGIS_ENTRY_POINTS = ("__init__.py", "plugin.py", "gui/**/*.py", "provider/**/*.py", "runtime/*.py", "tools/**/*.py")
_WORKER_ONLY = ("runtime/worker.py",)
_IMPORT_SCRIPT = """
import importlib, sys
for name in sys.argv[1:]:
    try:
        importlib.import_module(name)
    except ModuleNotFoundError as error:
        if error.name not in ("qgis", "processing", "pyqtgraph"):
            raise
"""


def check_python_versions() -> bool:
    package = ROOT / "semseg_plugin"
    qgis_modules = find_qgis_modules(package)
    results = [
        check_source(qgis_modules, "3.9"),
        check_source(sorted(package.rglob("*.py")), "3.12"),
        _check_imports(qgis_modules),
    ]
    return all(results)


def check_source(paths: Sequence[Path], version: str) -> bool:
    """Whether `paths` use only the syntax (ruff) and the standard library (vermin) of Python `version`."""
    target = f"py{version.replace('.', '')}"
    commands = [
        # F821 and FA102 find annotations that this version evaluates eagerly, and fails on.
        ["ruff", "check", "--isolated", "--quiet", f"--target-version={target}", "--select=F821,FA102"],
        ["vermin", f"--target={version}-", "--violations", "--quiet", "--no-tips", "--processes=1"],
    ]
    results = [subprocess.run([*command, *paths], capture_output=True, text=True) for command in commands]
    for result in results:
        if result.returncode:
            print(f"Not valid in Python {version}:\n{result.stdout}{result.stderr}")
    return not any(result.returncode for result in results)


def find_qgis_modules(package: Path) -> list[Path]:
    """The source files that QGIS's Python imports. An import inside a function runs in the worker."""
    pending = {path for pattern in _QGIS_ENTRY_POINTS for path in package.glob(pattern)}
    pending -= {package / name for name in _WORKER_ONLY}
    visited: set[Path] = set()
    while pending:
        path = pending.pop()
        visited.add(path)
        containing_package = ".".join(path.parent.relative_to(package.parent).parts)
        for name in _iterate_imported_names(ast.parse(path.read_bytes()), containing_package):
            target = package.parent.joinpath(*name.split("."))
            candidates = {target.with_suffix(".py"), *(parent / "__init__.py" for parent in (target, *target.parents))}
            pending |= {file for file in candidates if file.is_relative_to(package) and file.is_file()} - visited
    return sorted(visited)


def _iterate_imported_names(node: ast.AST, containing_package: str) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = importlib.util.resolve_name("." * node.level + (node.module or ""), containing_package)
        yield from (module, *(f"{module}.{alias.name}" for alias in node.names))
    elif not (isinstance(node, ast.FunctionDef) or (isinstance(node, ast.If) and _is_type_checking_guard(node))):
        for child in ast.iter_child_nodes(node):
            yield from _iterate_imported_names(child, containing_package)


def _is_type_checking_guard(node: ast.If) -> bool:
    return ast.unparse(node.test).endswith("TYPE_CHECKING")


def _check_imports(paths: Sequence[Path]) -> bool:
    """Import `paths` in a real Python 3.9, which finds what static checks miss, such as `Alias = int | str`."""
    names = [".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__") for path in paths]
    python = f"{ensure_environment(OLDEST_PYTHON)}/bin/python"
    return not subprocess.run([python, "-B", "-c", _IMPORT_SCRIPT, *names], cwd=ROOT).returncode
