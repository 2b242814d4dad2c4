"""The plots. Importing this package loads pyqtgraph, and raises ImportError where there is none."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from typing import Any

from ...runtime import private_environment

_PRIVATE_NAME = "semseg_pyqtgraph"


def load_pyqtgraph() -> Any:
    """Import the copy from Set up under a private name, hidden from other plugins; otherwise the one in QGIS."""
    environment = private_environment.get_current_environment()
    source = environment.plots_directory / "pyqtgraph" / "__init__.py" if environment else None
    if _PRIVATE_NAME not in sys.modules and source and source.exists():
        spec = importlib.util.spec_from_file_location(_PRIVATE_NAME, source)
        if spec and spec.loader:
            sys.modules[_PRIVATE_NAME] = importlib.util.module_from_spec(spec)
            try:
                spec.loader.exec_module(sys.modules[_PRIVATE_NAME])
            except BaseException:
                del sys.modules[_PRIVATE_NAME]
                raise
    return sys.modules.get(_PRIVATE_NAME) or importlib.import_module("pyqtgraph")


pg = load_pyqtgraph()
