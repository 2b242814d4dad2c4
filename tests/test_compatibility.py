"""The lint check for the Python versions of QGIS and of the engine."""

import shutil

import pytest

from development.compatibility import check_source, find_qgis_modules


@pytest.mark.skipif(not shutil.which("vermin"), reason="vermin is not installed")
@pytest.mark.parametrize(
    ("source", "invalid_version", "valid_version"),
    [
        ("match 1:\n    case 1:\n        pass", "3.9", "3.12"),
        ("from itertools import pairwise", "3.9", "3.12"),
        ("zip([], [], strict=True)", "3.9", "3.12"),
        ("def parse(value: int | None): ...", "3.9", "3.12"),
        ("type Pair = tuple[int, int]", "3.9", "3.12"),
        ("from compression import zstd", "3.12", "3.14"),
        ("import copy\ncopy.replace(1)", "3.12", "3.14"),
        ("try:\n    pass\nexcept OSError, ValueError:\n    pass", "3.12", "3.14"),
        ("class Node:\n    parent: Node", "3.12", "3.14"),
    ],
)
def test_newer_python_feature_is_rejected(source, invalid_version, valid_version, tmp_path):
    path = tmp_path / "module.py"
    path.write_text(f"{source}\n")
    assert not check_source([path], invalid_version)
    assert check_source([path], valid_version)


def test_qgis_modules_are_those_reached_by_module_level_imports(tmp_path):
    sources = {
        "tools/tool.py": "from ..engine import direct\ndef run():\n    from ..engine import deferred",
        "engine/__init__.py": "",
        "engine/direct.py": "from .indirect import name\nif TYPE_CHECKING:\n    from . import annotation",
        "engine/indirect.py": "import os",
        "engine/deferred.py": "",
        "engine/annotation.py": "",
    }
    package = tmp_path / "package"
    for name, source in sources.items():
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).write_text(source)
    assert find_qgis_modules(package) == sorted(package / name for name in list(sources)[:4])
