"""Access to pyogrio without its optional import of pandas, which takes several times as long as pyogrio's own."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType


def import_pyogrio() -> ModuleType:
    """pyogrio uses pandas only through geopandas. Where that is installed, the API's caller may need both."""
    if "pyogrio" in sys.modules or "pandas" in sys.modules or find_spec("geopandas"):
        return import_module("pyogrio")
    sys.modules["pandas"] = None  # type: ignore[assignment]  # makes `import pandas` raise ImportError
    try:
        return import_module("pyogrio")
    finally:
        del sys.modules["pandas"]
