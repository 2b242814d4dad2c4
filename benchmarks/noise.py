"""How much labelled noise Classify noise finds, and how many points it flags on clean sites."""

import tempfile
from pathlib import Path

import laspy
import numpy as np
from scipy.spatial import cKDTree
from scoring import PREDICTED, create_parser, print_heading, print_row, read_classes, write_unclassified_copy

from semseg_plugin import api

NOISY = "train/ca_field_noise.laz"
CLEARANCE = 2.0
"""Metres from every point that is not noise, beyond which labelled noise should be found."""


def classify_noise(source: Path) -> tuple[np.ndarray, np.ndarray]:
    """Return the (n,) bool noise mask for an unclassified copy of `source`, and the (n,) uint8 reference classes."""
    with tempfile.TemporaryDirectory() as directory:
        unclassified, result = Path(directory, "in.las"), Path(directory, "out.las")
        reference = write_unclassified_copy(source, unclassified)
        api.classify_noise(unclassified, result)
        return np.isin(read_classes(result), PREDICTED["noise"]), reference


def benchmark_noisy_site(source: Path) -> None:
    is_flagged, reference = classify_noise(source)
    xyz, is_noise = laspy.read(source).xyz, np.isin(reference, PREDICTED["noise"])
    is_isolated = is_noise.copy()
    is_isolated[is_noise] = np.isinf(cKDTree(xyz[~is_noise]).query(xyz[is_noise], distance_upper_bound=CLEARANCE)[0])
    print_heading(source.stem, "Points", "Flagged, %")
    for name, selection in {
        f"Noise over {CLEARANCE:g} m from ground or canopy": is_isolated,
        "of it low (7)": is_isolated & (reference == 7),
        "of it high (18)": is_isolated & (reference == 18),
        "Nearer noise": is_noise & ~is_isolated,
        "Not noise": ~is_noise,
    }.items():
        print_row(name, f"{selection.sum():,}", 100 * is_flagged[selection].mean())


def benchmark_clean_sites(directory: Path) -> None:
    print_heading("Site", "Points", "Flagged", "Flagged, %")
    percentages = []
    for path in sorted(directory.glob("*.laz")):
        is_flagged, _ = classify_noise(path)
        percentages.append(100 * is_flagged.mean())
        print_row(path.stem, f"{len(is_flagged):,}", f"{is_flagged.sum():,}", f"{percentages[-1]:.4f}")
    print_row("Mean", "", "", f"{np.mean(percentages):.4f}")


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--sets", nargs="+", choices=("noisy", "clean"), default=["noisy", "clean"])
    options = parser.parse_args()
    if "noisy" in options.sets:
        benchmark_noisy_site(options.data / NOISY)
    if "clean" in options.sets:
        benchmark_clean_sites(options.data / "check")


if __name__ == "__main__":
    main()
