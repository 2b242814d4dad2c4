"""The part of interfaces.py that runs inside QGIS. It replaces the file of jobs by their times."""

import json
import statistics
import sys
import time
from pathlib import Path

from qgis import processing
from qgis.core import QgsProcessingOutputLayerDefinition, QgsProject
from qgis.utils import iface

from benchmarks.timing import measure_command
from development.gui_automation import process_events, wait_for_tasks, wait_until

# The engine's packages have their own PROJ and GDAL data.
WITHOUT_QGIS_VARIABLES = ("env", "-uPYTHONPATH", "-uPROJ_DATA", "-uGDAL_DATA", "-uGDAL_DRIVER_PATH")


def measure_algorithm(name: str, values: dict) -> float:
    start = time.perf_counter()
    processing.run(f"semseg:{name.replace('-', '')}", {key.upper(): value for key, value in values.items()})
    return time.perf_counter() - start


def measure_interleaved(name: str, values: dict, command: list[str], runs: int) -> list[float]:
    """Return the command's minimum seconds and peak GB, and Processing's seconds. Interleaving cancels load drift."""
    return [
        min(column)
        for column in zip(
            *[
                (*measure_command(*WITHOUT_QGIS_VARIABLES, *command, "--overwrite"), measure_algorithm(name, values))
                for _ in range(runs)
            ]
        )
    ]


def measure_until_rendered(values: dict, output: Path) -> float:
    start = time.perf_counter()
    destination = QgsProcessingOutputLayerDefinition(str(output), QgsProject.instance())
    parameters = {key.upper(): value for key, value in values.items()}
    processing.runAndLoadResults("semseg:classifyground", {**parameters, "OUTPUT": destination})
    wait_for_tasks()
    iface.mapCanvas().zoomToFullExtent()
    process_events()
    wait_until(lambda: not iface.mapCanvas().isDrawing())
    return time.perf_counter() - start


if __name__ == "__main__":
    path = Path(sys.argv[1])
    jobs, commands, runs = json.loads(path.read_text()).values()
    times = {
        name: measure_interleaved(name, values, commands[name], 1 if name == "train-forest" else runs)
        for name, values in jobs.items()
    }
    rounds = []
    for index in range(3):
        command_seconds, _ = measure_command(*WITHOUT_QGIS_VARIABLES, *commands["classify-ground"], "--overwrite")
        rounds.append(
            (command_seconds, measure_until_rendered(jobs["classify-ground"], path.with_name(f"{index}.laz")))
        )
        QgsProject.instance().removeAllMapLayers()
    times["drawn"] = list(map(statistics.median, zip(*rounds)))
    path.write_text(json.dumps(times))
