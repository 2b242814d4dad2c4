"""Shared metrics of the benchmarks, for a data directory whose manifest lists the groups of each class code."""

import argparse
import csv
from pathlib import Path

import laspy
import numpy as np

CLASS_SITES = (
    "fr_industrial_east",
    "fr_urban",
    "nl_amsterdam_a",
    "nl_amsterdam_b",
    "ch_lakeshore",
    "br_campus_a",
    "br_campus_b",
    "cr_coast_village",
)
GROUND_SITES = (*CLASS_SITES, "us_ridge_forest_feet")
PREDICTED = {
    "ground": (2,),
    "vegetation": (3, 4, 5),
    "building": (6,),
    "water": (9,),
    "bridge": (17,),
    "wire": (14,),
    "noise": (7, 18),
}
INDUSTRIAL = {"merge": "3,4=5", "ignore": "0,9"}


def create_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the directory with manifest.csv, train/ and check/")
    return parser


def read_allowed_groups(data: Path, name: str) -> dict[int, set[str]]:
    """The groups that each code of the file `name`, such as "fr_urban", may be."""
    with (data / "manifest.csv").open(encoding="utf-8") as file:
        labels = next(row["labels"] for row in csv.DictReader(file) if Path(row["file"]).stem == name)
    return {int(code): set(groups.split("|")) for code, groups in (entry.split("=") for entry in labels.split())}


def write_unclassified_copy(source: Path, target: Path) -> np.ndarray:
    """Write `source` with every class set to 1, and return the classes that it had."""
    cloud = laspy.read(source)
    reference = np.array(cloud.classification)
    cloud.classification[:] = 1
    cloud.write(target)
    return reference


def read_classes(path: Path) -> np.ndarray:
    return np.array(laspy.read(path).classification)


def get_group_masks(
    reference: np.ndarray, allowed_groups: dict[int, set[str]], group: str
) -> tuple[np.ndarray, np.ndarray]:
    """The positives, whose code means only `group`, and the negatives, whose code excludes it."""
    skipped = {"water"} if group == "ground" else None
    positive = [code for code, groups in allowed_groups.items() if groups == {group}]
    negative = [code for code, groups in allowed_groups.items() if group not in groups and groups != skipped]
    return np.isin(reference, positive), np.isin(reference, negative)


def compute_iou(predicted: np.ndarray, reference: np.ndarray, allowed_groups: dict[int, set[str]], group: str) -> float:
    """In per cent; NaN where the file does not label `group`."""
    positive, negative = get_group_masks(reference, allowed_groups, group)
    is_predicted = np.isin(predicted, PREDICTED[group])
    return (
        100 * (is_predicted & positive).sum() / (positive | (is_predicted & negative)).sum()
        if positive.any()
        else np.nan
    )


def compute_total_error(predicted: np.ndarray, reference: np.ndarray, allowed_groups: dict[int, set[str]]) -> float:
    """The per cent of scored points on the wrong side of ground and not ground."""
    positive, negative = get_group_masks(reference, allowed_groups, "ground")
    return 100 * np.where(predicted == 2, negative, positive).sum() / (positive | negative).sum()


def compute_group_ious(
    predicted: np.ndarray, reference: np.ndarray, allowed_groups: dict[int, set[str]]
) -> list[float]:
    return [compute_iou(predicted, reference, allowed_groups, group) for group in ("ground", "vegetation", "building")]


def compute_site_score(ious: list[list[float]]) -> float:
    """The mean over groups of each group's mean over the sites that label it."""
    return float(np.nanmean(ious, axis=0).mean())


def print_row(*cells: object) -> None:
    """Print one row of a Markdown table."""
    texts = [("-" if np.isnan(cell) else f"{cell:.2f}") if isinstance(cell, float) else str(cell) for cell in cells]
    print("| " + " | ".join(texts) + " |", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
