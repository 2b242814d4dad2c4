"""The part of editor.py that runs inside QGIS. An action is timed from its input events until its result is painted."""

from __future__ import annotations

import json
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from qgis.core import QgsPointCloudLayer, QgsProject, QgsRectangle
from qgis.PyQt.QtCore import QTimer
from qgis.utils import iface, plugins

from development.editor_automation import CONTROL, activate_main_window, answer_dialogs, drag_mouse, press_key
from development.gui_automation import process_events, wait_for_tasks, wait_until

_REPEAT_COUNT = 10


class EditorBenchmark:
    """`times` has a row per run of each action: its wall and CPU seconds, and those of its longest freeze."""

    def __init__(self, path: Path, times_path: Path) -> None:
        self.times_path = times_path
        self.times: dict[str, list[list[float]]] = {}
        self.path, self.canvas, self.dock = path, iface.mapCanvas(), None
        iface.mainWindow().resize(1600, 1000)
        self.layer = QgsProject.instance().addMapLayer(QgsPointCloudLayer(str(path), "tile", "pdal"))
        wait_for_tasks()
        self.show_extent(self.layer.extent())
        activate_main_window()
        self.measure("Open", self.open_editor)

    def open_editor(self) -> None:
        self.dock = plugins["semseg_plugin"].desktop.editor.show_dock(self.layer)

    def show_extent(self, extent: QgsRectangle) -> None:
        self.canvas.setExtent(extent)
        self.canvas.refresh()
        process_events(100)
        wait_until(lambda: not self.canvas.isDrawing())

    def is_idle(self) -> bool:
        return bool(self.dock.controller.session) and self.dock.controller.session.client.is_idle

    def read_worker_cpu_time(self) -> float:
        if not (self.dock and self.dock.document):
            return 0.0
        tasks = Path(f"/proc/{self.dock.document.session.client._worker._process.processId()}/task")
        return sum(int(path.read_text().split()[0]) for path in tasks.glob("*/schedstat")) / 1e9

    def measure(self, name: str, action: Callable[[], object], is_done: Callable[[], bool] | None = None) -> None:
        """The CPU time is that of the worker and of the main thread of QGIS."""
        worker_start, timer = self.read_worker_cpu_time(), QTimer(interval=5)
        ticks = [(time.perf_counter(), time.thread_time())]
        timer.timeout.connect(lambda: ticks.append((time.perf_counter(), time.thread_time())))
        timer.start()
        action()
        while not (is_done or self.is_idle)():
            process_events(2)
        process_events(1)  # the pending paint events
        timer.stop()
        ticks.append((time.perf_counter(), time.thread_time()))
        clocks = list(zip(*ticks))
        seconds, cpu_seconds = (clock[-1] - clock[0] for clock in clocks)
        freezes = [max(end - start for start, end in zip(clock, clock[1:])) for clock in clocks]
        cpu_seconds += self.read_worker_cpu_time() - worker_start
        self.times.setdefault(name, []).append([seconds, cpu_seconds, *freezes])
        self.times_path.write_text(json.dumps(self.times))

    def drag_on_map(self, *positions: tuple[float, float]) -> None:
        pixels = [self.dock.controller.map.viewport.to_pixels(*position) for position in positions]
        drag_mouse(self.canvas.viewport(), pixels)

    def drag_in_section(self, *fractions: tuple[float, float]) -> None:
        section = self.dock.controller.section
        drag_mouse(section, [(x * section.width(), y * section.height()) for x, y in fractions])

    def measure_editing(self, length: float) -> None:
        extent, generator = self.layer.extent(), random.Random(0)
        self.show_extent(extent.buffered(50))
        for _ in range(_REPEAT_COUNT):
            x = generator.uniform(extent.xMinimum(), extent.xMaximum() - length)
            y = generator.uniform(extent.yMinimum() + 60, extent.yMaximum() - 60)
            self.measure(f"New section of {length} m", partial(self.drag_on_map, (x, y), (x + length, y + 20)))
            wait_until(lambda: not self.canvas.isDrawing())
            self.measure(f"Step, {length} m", partial(press_key, "Up"))
            press_key("A")
            self.measure(f"Select above a line, {length} m", partial(self.drag_in_section, (0.3, 0.95), (0.7, 0.95)))
            self.measure(f"Assign, {length} m", partial(press_key, "1"))
            self.measure("Undo or redo", partial(press_key, "Z", CONTROL))
            self.measure("Undo or redo", partial(press_key, "Y", CONTROL))
            press_key("M")
            press_key("O")
            self.measure("Select an object", partial(self.drag_on_map, (x + length / 2, y + 10)))
            press_key("Escape")
            press_key("X")
            wait_until(self.is_idle)

    def measure_saving(self) -> None:
        output = self.path.with_name("edited.laz")
        self.measure("Save those edits", partial(answer_dialogs, partial(press_key, "S", CONTROL), output))
        self.measure("Update of the map's layer", wait_for_tasks)
        extent = self.layer.extent()
        self.show_extent(extent.buffered(100))
        for key in ("M", "L"):
            press_key(key)
        corners = ((0, 0), (1, 0), (1, 1), (0, 1))
        box = extent.buffered(20)
        vertices = [(box.xMinimum() + x * box.width(), box.yMinimum() + y * box.height()) for x, y in corners]
        self.measure("Select every point", partial(self.drag_on_map, *vertices))
        self.measure("Assign to every point", partial(press_key, "6"))
        self.measure("Save, with every point edited", partial(press_key, "S", CONTROL))


if __name__ == "__main__":
    benchmark = EditorBenchmark(*map(Path, sys.argv[1:]))
    for section_length in (100, 1000):
        benchmark.measure_editing(min(section_length, int(benchmark.layer.extent().width()) - 1))
    benchmark.measure_saving()
    plugins["semseg_plugin"].desktop.editor.stop()
