"""How long the plugin takes to load, and how long the desktop freezes during runs. It runs inside QGIS."""

from __future__ import annotations

import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import qgis.utils
from qgis import processing
from qgis.core import QgsProcessingOutputLayerDefinition, QgsProject
from qgis.PyQt.QtCore import QTimer

from .gui_automation import click_run_button, collect_garbage, process_events, wait_for_tasks
from .package import PACKAGE_NAME

_LOAD_COUNT = 9


def _read_clocks() -> tuple[float, float]:
    """Wall time and this thread's CPU time, in milliseconds. Other processes do not inflate the latter."""
    return 1000 * time.perf_counter(), 1000 * time.thread_time()


def measure_load() -> None:
    times = []
    for _ in range(_LOAD_COUNT):
        qgis.utils.unloadPlugin(PACKAGE_NAME)
        collect_garbage()
        start_times = _read_clocks()
        if not (qgis.utils.loadPlugin(PACKAGE_NAME) and qgis.utils.startPlugin(PACKAGE_NAME)):
            sys.exit("The plugin did not load.")
        times.append([end - start for start, end in zip(start_times, _read_clocks())])
    wall_ms, cpu_ms = map(statistics.median, zip(*times))
    print(f"Load, median of {_LOAD_COUNT}: {wall_ms:.0f} ms ({cpu_ms:.0f} ms of CPU time)")


def measure_freeze(name: str, **parameters: Any) -> None:
    """The longest gap between the ticks of a 10 ms timer, from pressing Run until the result is drawn."""
    dialog = processing.createAlgorithmDialog(f"semseg:{name}", parameters)
    dialog.show()
    process_events(500)
    ticks, timer = [_read_clocks()], QTimer(interval=10)
    timer.timeout.connect(lambda: ticks.append(_read_clocks()))
    timer.start()
    if not click_run_button(dialog):
        sys.exit(f"{name} failed.")
    wait_for_tasks()
    process_events(500)
    timer.stop()
    wall_ms, cpu_ms = (max(end - start for start, end in zip(times, times[1:])) for times in zip(*ticks))
    print(f"Longest freeze, {name}: {wall_ms:.0f} ms ({cpu_ms:.0f} ms of CPU time)", flush=True)
    dialog.close()


def main(input_path: Path) -> None:
    print(f"Zip: {os.path.getsize(os.environ['SEMSEG_ZIP']) / 1e6:.1f} MB")
    measure_load()
    qgis.utils.plugins[PACKAGE_NAME].desktop.show_dock()
    with tempfile.TemporaryDirectory() as directory:
        cloud, result = shutil.copy(input_path, directory), f"{directory}/result.laz"
        ground, tile = (
            QgsProcessingOutputLayerDefinition(path, QgsProject.instance())
            for path in (f"{directory}/ground.laz", result)
        )
        measure_freeze("classifyground", INPUT=cloud, OUTPUT=ground)
        measure_freeze("classifytile", INPUT=cloud, OUTPUT=tile)
        measure_freeze("evaluate", INPUT=result, REFERENCE=cloud)
        measure_freeze("trainnetwork", INPUT=[cloud], MINUTES=0.2)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
