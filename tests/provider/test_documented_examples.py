"""The examples of docs/pyqgis.md, typed into the Python console of the desktop."""

import re

from console.console import PythonConsole
from qgis.core import QgsProject
from qgis.utils import iface

from development.environments import ROOT
from development.gui_automation import wait_for_tasks
from tests.in_qgis import get_legend


def test_the_examples_run_in_order(tmp_path, monkeypatch):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "pyqgis.md").read_text(), re.DOTALL)
    monkeypatch.setenv("HOME", str(tmp_path))
    console = PythonConsole(iface.mainWindow())
    namespace = console.console.shell._interpreter.locals
    for example in examples:
        exec(example, namespace)
    wait_for_tasks()
    console.deleteLater()
    assert namespace["scores"]["OVERALL_ACCURACY"] > 0.8
    assert "absent.laz" in namespace["cause"]
    assert any("Building" in get_legend(layer).values() for layer in QgsProject.instance().mapLayers().values())
    file_names = {path.name for path in (tmp_path / "semseg-example").iterdir()}
    assert {"classified.laz", "report.html", "survey.vpc", "background.laz"} <= file_names
