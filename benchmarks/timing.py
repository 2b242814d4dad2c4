"""Wall time and peak memory of whole commands, and the baseline time P."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

SEMSEG = (sys.executable, "-m", "semseg_plugin.cli")
# A child's peak memory starts at its parent's, so a small intermediate process launches the command.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9)
"""


def measure_command(*command: object) -> tuple[float, float]:
    """Seconds, and peak resident GB."""
    if command[: len(SEMSEG)] == tuple(SEMSEG):
        command += ("--overwrite",)  # the benchmarks reuse one output for several inputs
    run = subprocess.run([sys.executable, "-c", _MEASURE, *map(str, command)], capture_output=True, text=True)
    if run.returncode:
        sys.exit(run.stderr)
    seconds, memory = map(float, run.stdout.split())
    return seconds, memory


def measure_repeatedly(*command: object, runs: int = 3) -> tuple[float, float]:
    """The median seconds and the maximum memory of `runs` runs, after one warm-up."""
    return measure_in_rounds({"": command}, runs)[""]


def measure_in_rounds(commands: dict, runs: int) -> dict:
    """Like `measure_repeatedly` for each of `commands` by name, in rounds, so that a drift in speed affects all."""
    rounds = [[measure_command(*command) for command in commands.values()] for _ in range(runs + 1)][1:]
    return {
        name: (statistics.median(seconds for seconds, _ in results), max(memory for _, memory in results))
        for name, results in zip(commands, zip(*rounds))
    }


def get_baseline_command(unclassified_path: Path) -> tuple:
    """PDAL's SMRF. Its time on fr_industrial_east, with the classes set to 1, is P."""
    return "pdal", "translate", unclassified_path, unclassified_path.with_name("pdal.laz"), "smrf"


def measure_baseline(unclassified_path: Path, runs: int = 3) -> float:
    return measure_repeatedly(*get_baseline_command(unclassified_path), runs=runs)[0]


def measure_call(function: object, *arguments: object, **keywords: object) -> float:
    start = time.perf_counter()
    function(*arguments, **keywords)
    return time.perf_counter() - start


def describe_machine() -> str:
    from semseg_plugin.engine.io.history import describe_hardware

    return f"{describe_hardware()}; load before the run {os.getloadavg()[0]:.1f}"
