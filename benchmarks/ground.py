"""Errors of a ground filter on the ISPRS samples and on the ground sites, beside those of PDAL's SMRF."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from scoring import (
    GROUND_SITES,
    compute_total_error,
    create_parser,
    get_group_masks,
    print_heading,
    print_row,
    read_allowed_groups,
    read_classes,
    write_unclassified_copy,
)

from semseg_plugin import api

ROOF_SITE = "fr_industrial_east"
OTHER_SITES = ("fr_town_sparse_b", "nl_powerline_d", "us_oakland_street")


def run_ground_filter(source: Path, method: str) -> tuple[np.ndarray, np.ndarray]:
    """The classes that `method` gives to an unclassified copy of `source`, and the reference classes."""
    with tempfile.TemporaryDirectory() as directory:
        unclassified, result = Path(directory, "in.las"), Path(directory, "out.las")
        reference = write_unclassified_copy(source, unclassified)
        if method == "pdal":
            subprocess.run(["pdal", "translate", unclassified, result, "smrf"], check=True, capture_output=True)
        else:
            api.classify_ground(unclassified, result, method=method)
        return read_classes(result), reference


def compute_metrics(predicted: np.ndarray, reference: np.ndarray, allowed_groups: dict[int, set[str]]) -> list[float]:
    """In per cent: ground that was rejected, objects that were accepted, the total error, and Cohen's kappa."""
    positive, negative = get_group_masks(reference, allowed_groups, "ground")
    is_ground, error = predicted == 2, compute_total_error(predicted, reference, allowed_groups)
    reference_fraction, predicted_fraction = positive[positive | negative].mean(), is_ground[positive | negative].mean()
    kappa = 100 - error / (
        reference_fraction * (1 - predicted_fraction) + predicted_fraction * (1 - reference_fraction)
    )
    return [100 * (~is_ground[positive]).mean(), 100 * is_ground[negative].mean(), error, kappa]


def print_table(title: str, data: Path, files: list[Path], method: str, with_pdal: bool) -> None:
    print_heading(title, "Type I", "Type II", "Total error", "Kappa", *["PDAL error", "PDAL kappa"] * with_pdal)
    rows, roof_error = [], None
    for path in files:
        allowed_groups, (predicted, reference) = read_allowed_groups(data, path.stem), run_ground_filter(path, method)
        rows.append(compute_metrics(predicted, reference, allowed_groups))
        if with_pdal:
            rows[-1] += compute_metrics(*run_ground_filter(path, "pdal"), allowed_groups)[2:]
        print_row(path.stem, *rows[-1])
        if path.stem == ROOF_SITE:
            roof_error = 100 * (predicted[get_group_masks(reference, allowed_groups, "building")[0]] == 2).mean()
    print_row("Mean", *np.mean(rows, axis=0))
    if roof_error is not None:
        print(f"\nRoof points of {ROOF_SITE} called ground: {roof_error:.2f}%")


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--method", choices=("auto", "smrf", "csf", "ptd"), default="auto")
    parser.add_argument("--sets", nargs="+", choices=("isprs", "sites", "others"), default=["isprs", "sites", "others"])
    parser.add_argument("--pdal", action="store_true", help="also run `pdal translate IN OUT smrf`")
    options = parser.parse_args()
    if options.pdal and not shutil.which("pdal"):
        parser.error("--pdal needs the program pdal on the PATH")
    sets = {
        "isprs": ("ISPRS sample", sorted((options.data / "isprs").glob("*.laz"))),
        "sites": ("Ground site", [options.data / "check" / f"{name}.laz" for name in GROUND_SITES]),
        "others": ("Other site", [options.data / "check" / f"{name}.laz" for name in OTHER_SITES]),
    }
    for name in options.sets:
        title, files = sets[name]
        print_table(title, options.data, files, options.method, options.pdal)


if __name__ == "__main__":
    main()
