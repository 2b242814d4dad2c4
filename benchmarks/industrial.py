"""The industrial split: train on fr_industrial_west alone, and score fr_industrial_east."""

import json
import tempfile
from pathlib import Path

from scoring import INDUSTRIAL, create_parser, print_heading, print_row, write_unclassified_copy
from timing import SEMSEG, describe_machine, measure_command

from semseg_plugin import api


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("method", choices=("forest", "network"))
    parser.add_argument("--minutes", default="15", help="for the network")
    options = parser.parse_args()
    print(describe_machine())
    west, east = options.data / "train" / "fr_industrial_west.laz", options.data / "check" / "fr_industrial_east.laz"
    with tempfile.TemporaryDirectory() as directory:
        model, unclassified, result, scores = (
            Path(directory, file) for file in ("m.safetensors", "in.laz", "out.laz", "s.json")
        )
        labels = ["--merge", INDUSTRIAL["merge"], "--ignore", INDUSTRIAL["ignore"]]
        budget = ["--minutes", options.minutes] if options.method == "network" else []
        training_seconds, _ = measure_command(
            *SEMSEG, f"train-{options.method}", west, "--output", model, *labels, *budget
        )
        write_unclassified_copy(east, unclassified)
        seconds, memory = measure_command(*SEMSEG, f"classify-{options.method}", unclassified, result, "--model", model)
        api.evaluate(result, east, json=scores, **INDUSTRIAL)
        ious = {row["code"]: 100 * row["iou"] for row in json.loads(scores.read_text())["per_class"]}
        scored_ious = [ious[code] for code in (1, 2, 5, 6)]
        print_heading(
            "Method",
            "Unclassified",
            "Ground",
            "Vegetation",
            "Building",
            "mIoU",
            "Training (s)",
            "MB",
            "Classifying (s)",
            "GB",
        )
        print_row(
            options.method,
            *scored_ious,
            sum(scored_ious) / 4,
            training_seconds,
            model.stat().st_size / 1e6,
            seconds,
            memory,
        )


if __name__ == "__main__":
    main()
