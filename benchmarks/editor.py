"""The editor's latency in QGIS, and its time to save, on four copies of fr_industrial_east in one file.

Run it from the checkout, in the environment of dev.py, under xvfb-run.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from scoring import create_parser, print_heading, print_row, write_unclassified_copy
from surveys import write_replicated_cloud
from timing import describe_machine, measure_baseline

from development import desktop
from development.environments import QGIS


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--copies", type=int, default=4, help="of 5.8 million points each")
    options = parser.parse_args()
    source = options.data / "check" / "fr_industrial_east.laz"
    print(describe_machine())
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        write_replicated_cloud(source, directory / "tile.laz", options.copies)
        write_unclassified_copy(source, directory / "unclassified.laz")
        baseline = measure_baseline(directory / "unclassified.laz", runs=1)
        arguments = [str(directory / "tile.laz"), str(directory / "times.json")]
        if desktop.run_module("benchmarks.in_editor", arguments, QGIS, True, **desktop.get_display_variables()):
            sys.exit("The run in QGIS failed.")
        times = json.loads((directory / "times.json").read_text())
    print_heading("Action", "Median (ms)", "Maximum (ms)", "Maximum CPU (ms)", "Longest freeze (ms)", "Its CPU (ms)")
    for action, rows in times.items():
        seconds, cpu_seconds, freezes, cpu_freezes = 1000 * np.array(rows).T
        values = (np.median(seconds), seconds.max(), cpu_seconds.max(), freezes.max(), cpu_freezes.max())
        print_row(action, *(f"{value:.0f}" for value in values))
    print(f"\nP is {baseline:.1f} s. {describe_machine()}")
    for action, rows in times.items():
        if action.startswith("Save"):
            print(f"{action}: {rows[0][0] / baseline / options.copies:.2f} P per 5.8 million points")


if __name__ == "__main__":
    main()
