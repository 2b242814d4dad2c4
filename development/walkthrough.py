"""A new user's steps from the zip to a classified tile, with a screenshot of each step. It runs inside QGIS."""

from __future__ import annotations

import os
import shutil
import sys
import time
from pathlib import Path
from typing import Any

import pyplugin_installer
from qgis.core import Qgis, QgsApplication, QgsProject
from qgis.PyQt.QtWidgets import QTextEdit
from qgis.utils import iface, plugins

from .gui_automation import (
    click_run_button,
    find_notification_button,
    find_open_dialog,
    process_events,
    wait_for_tasks,
    wait_until,
)
from .package import PACKAGE_NAME


def run_notification_action(output_directory: Path, step: str, **parameters: Any) -> None:
    """Press the button in the message bar, fill in the dialog that opens, and run it."""
    button = wait_until(find_notification_button)
    process_events(300)
    iface.mainWindow().grab().save(str(output_directory / f"{step}-notice.png"))
    button.click()
    dialog, start_time = wait_until(find_open_dialog), time.monotonic()
    dialog.setParameters(parameters)
    process_events(300)
    dialog.grab().save(str(output_directory / f"{step}-dialog.png"))
    click_run_button(dialog)
    process_events(300)
    dialog.grab().save(str(output_directory / f"{step}-log.png"))
    log = dialog.findChild(QTextEdit, "txtLog").toPlainText()
    print(f"{log}\nDialog '{dialog.algorithm().displayName()}': {time.monotonic() - start_time:.0f} s", flush=True)
    if not dialog.wasExecuted():
        sys.exit(1)
    dialog.close()


def main(tile: str, output_directory: Path, torch: str, wheels: str = "") -> None:
    output_directory.mkdir(parents=True, exist_ok=True)
    iface.mainWindow().resize(1300, 800)
    pyplugin_installer.instance().installFromZipFile(os.environ["SEMSEG_ZIP"])
    print(f"Dialog 'Install from ZIP', in QGIS {Qgis.version()}", flush=True)
    run_notification_action(output_directory, "1-set-up", TORCH=["auto", "cpu", "none"].index(torch), WHEELS=wheels)
    installed = Path(QgsApplication.qgisSettingsDirPath(), "semseg").rglob("*")
    print(f"Installed: {sum(path.lstat().st_size for path in installed) / 1e9:.2f} GB")
    run_notification_action(
        output_directory, "2-classify", INPUT=shutil.copyfile(tile, output_directory / Path(tile).name).as_posix()
    )
    wait_for_tasks()
    (layer,) = QgsProject.instance().mapLayers().values()
    plugins[PACKAGE_NAME].desktop.show_dock()
    process_events(1000)
    wait_until(lambda: not iface.mapCanvas().isDrawing())
    iface.mainWindow().grab().save(str(output_directory / "3-result.png"))
    print(f"Legend of {layer.name()}:", ", ".join(category.label() for category in layer.renderer().categories()))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), *sys.argv[3:])
