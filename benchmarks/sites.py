"""Scores of a classifier on check/: the class sites, also thinned and without returns, and the rarer classes."""

import tempfile
from pathlib import Path

import laspy
import numpy as np
from scoring import (
    CLASS_SITES,
    compute_group_ious,
    compute_iou,
    compute_site_score,
    create_parser,
    get_group_masks,
    print_heading,
    print_row,
    read_allowed_groups,
    read_classes,
    write_unclassified_copy,
)

from semseg_plugin import api

POWER_LINE_SITE, TOWER_CODE = "nl_powerline_d", 15
OTHER_SITES = (
    POWER_LINE_SITE,
    "fr_town_sparse_b",
    "us_ridge_forest_feet",
    "us_oakland_street",
    "fr_alpine_forest_plot",
    "pl_hill_hamlet",
    "us_river_bluff_feet",
    "pe_village_photogrammetry",
)
MIN_RARE_CLASS_POINTS = 500
METRES_PER_FOOT = 0.3048


def write_variant(source: Path, target: Path, variant: str) -> np.ndarray:
    """Write the unclassified input, and return its reference classes."""
    cloud = laspy.read(source)
    if variant == "thinned":
        area = 4 * len(np.unique(np.floor(cloud.x / 2).astype(np.int64) << 32 | np.floor(cloud.y / 2).astype(np.int64)))
        cloud = cloud[np.random.default_rng(0).random(len(cloud)) < 2 * area / len(cloud)]
    if variant == "no-returns":
        cloud.return_number[:] = cloud.number_of_returns[:] = 0
    reference = np.array(cloud.classification)
    cloud.classification[:] = 1
    cloud.write(target)
    return reference


def compute_rare_ious(predicted: np.ndarray, reference: np.ndarray, allowed_groups: dict[int, set[str]]) -> list[float]:
    """The IoU of water and of bridge decks, then the per cent of dry ground that is called water."""
    ious = [
        compute_iou(predicted, reference, allowed_groups, group)
        if get_group_masks(reference, allowed_groups, group)[0].sum() >= MIN_RARE_CLASS_POINTS
        else np.nan
        for group in ("water", "bridge")
    ]
    is_dry_ground = get_group_masks(reference, allowed_groups, "ground")[0]
    return [*ious, 100 * (predicted[is_dry_ground] == 9).mean() if is_dry_ground.any() else np.nan]


def compute_raised_ground(path: Path, predicted: np.ndarray) -> float:
    """The per cent of predicted ground that is over 1 m above the automatic terrain, cliff faces included."""
    with tempfile.TemporaryDirectory() as directory:
        unclassified, result = Path(directory, "in.las"), Path(directory, "out.las")
        write_unclassified_copy(path, unclassified)
        api.height_above_ground(unclassified, result)
        heights = np.array(laspy.read(result).HeightAboveGround) * (METRES_PER_FOOT if "_feet" in path.stem else 1)
    return 100 * (heights[predicted == 2] > 1).mean()


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--method", choices=("tile", "network", "forest"), default="tile")
    parser.add_argument("--model", help="by default, the bundled one")
    parser.add_argument("--variants", nargs="+", default=["whole", "thinned", "no-returns", "rare"])
    options = parser.parse_args()
    results = {}

    def classify_site(name: str, variant: str) -> tuple[np.ndarray, np.ndarray, dict[int, set[str]]]:
        if (name, variant) not in results:
            with tempfile.TemporaryDirectory() as directory:
                unclassified, result = Path(directory, "in.las"), Path(directory, "out.las")
                reference = write_variant(options.data / "check" / f"{name}.laz", unclassified, variant)
                getattr(api, f"classify_{options.method}")(unclassified, result, model=options.model)
                results[name, variant] = read_classes(result), reference, read_allowed_groups(options.data, name)
        return results[name, variant]

    def print_rare_classes() -> None:
        print_heading("Site", "Water", "Bridge", "Dry ground called water", "Ground over 1 m above the terrain")
        rows = []
        for name in (*CLASS_SITES, *OTHER_SITES):
            result = classify_site(name, "whole")
            raised_ground = compute_raised_ground(options.data / "check" / f"{name}.laz", result[0])
            rows.append([*compute_rare_ious(*result), raised_ground])
            print_row(name, *rows[-1])
        print_row("Mean", *np.nanmean(rows, axis=0))
        predicted, reference, allowed_groups = classify_site(POWER_LINE_SITE, "whole")
        is_predicted, is_tower = predicted == TOWER_CODE, reference == TOWER_CODE
        tower_iou = 100 * (is_predicted & is_tower).sum() / (is_predicted | is_tower).sum()
        wire_iou = compute_iou(predicted, reference, allowed_groups, "wire")
        print(f"\nIoU on {POWER_LINE_SITE}: wire {wire_iou:.2f}, tower {tower_iou:.2f}")

    for variant in options.variants:
        if variant == "rare":
            print_rare_classes()
            continue
        print_heading(f"Site ({variant})", "Ground", "Vegetation", "Building")
        ious = [compute_group_ious(*classify_site(name, variant)) for name in CLASS_SITES]
        for name, values in zip(CLASS_SITES, ious, strict=True):
            print_row(name, *values)
        print_row(f"Mean; site score {compute_site_score(ious):.2f}", *np.nanmean(ious, axis=0))


if __name__ == "__main__":
    main()
