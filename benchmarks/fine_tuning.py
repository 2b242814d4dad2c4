"""Train on the western third of a site, and score the rest: fine-tuned, from scratch, and the bundled network."""

import tempfile
from pathlib import Path

import laspy
import numpy as np
from scoring import (
    compute_group_ious,
    create_parser,
    print_heading,
    print_row,
    read_allowed_groups,
    read_classes,
    write_unclassified_copy,
)
from timing import describe_machine

from semseg_plugin import api

SITES = ("ch_lakeshore", "br_campus_a", "cr_coast_village")
MODELS = ("bundled", "from scratch", "fine-tuned")


def get_label_rules(allowed_groups: dict[int, set[str]], present_codes: set[int]) -> dict[str, object]:
    """Return the training rules for a producer's `allowed_groups`. Unlabelled codes and water are ignored."""
    codes = {"ground": 2, "vegetation": 5, "building": 6}
    labelled_groups = {
        code: groups for code, groups in allowed_groups.items() if code in present_codes and groups != {"water"}
    }
    merge = {
        code: "|".join(sorted({str(codes.get(group, 1)) for group in groups}))
        for code, groups in labelled_groups.items()
    }
    return {"merge": {**dict.fromkeys(present_codes, 0), **merge}, "ignore": "0"}


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--minutes", type=float, default=3)
    parser.add_argument("--epochs", type=int, help="instead of minutes, for the same result on any machine")
    parser.add_argument("--sites", nargs="+", default=SITES)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=MODELS)
    options = parser.parse_args()
    print(describe_machine())
    print_heading("Site", "Model", "Ground", "Vegetation", "Building", "Mean", "Classes")
    for site in options.sites:
        source, allowed_groups = options.data / "check" / f"{site}.laz", read_allowed_groups(options.data, site)
        with tempfile.TemporaryDirectory() as directory:
            training_path, unclassified, result, model = (
                Path(directory, file) for file in ("w.laz", "in.las", "out.las", "m.safetensors")
            )
            cloud, reference = laspy.read(source), write_unclassified_copy(source, unclassified)
            is_western = np.array(cloud.x) < cloud.x.min() + (cloud.x.max() - cloud.x.min()) / 3
            cloud[is_western].write(training_path)
            # No code is noise to the tool, as none is in the unclassified input.
            settings = {
                "minutes": options.minutes,
                "epochs": options.epochs,
                "scheme": "lidar-hd",
                **get_label_rules(allowed_groups, set(reference[is_western].tolist())),
            }
            for model_name in options.models:
                if model_name != "bundled":
                    api.train_network(training_path, output=model, fine_tune=model_name == "fine-tuned", **settings)
                api.classify_network(unclassified, result, model=None if model_name == "bundled" else model)
                classes = read_classes(result)
                ious = compute_group_ious(classes[~is_western], reference[~is_western], allowed_groups)
                print_row(site, model_name, *ious, float(np.nanmean(ious)), " ".join(map(str, np.unique(classes))))


if __name__ == "__main__":
    main()
