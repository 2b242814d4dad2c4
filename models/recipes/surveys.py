"""The real surveys of train/, with every producer's codes converted to the same labels."""

import csv
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import laspy
import numpy as np
from scene_table import (
    BRIDGE,
    BUILDING,
    GROUND,
    INTENSITY,
    LABEL,
    OBJECT,
    OTHER,
    RED,
    TOWER,
    VEGETATION,
    WATER,
    WIRE,
    Z,
    create_table,
    get_heights,
)

from semseg_plugin.engine.geometry.point_cloud import PointCloud

US_FOOT = 1200 / 3937
GROUP_LABELS = {
    "other": OTHER,
    "noise": OTHER,  # found by the noise filter, not by a model
    "ground": GROUND,
    "vegetation": VEGETATION,
    "building": BUILDING,
    "water": WATER,
    "wire": WIRE,
    "bridge": BRIDGE,
}
# Relative frequency of each survey among the scenes. Towns have more classes than fields, so they are drawn more often.
SAMPLING_WEIGHTS = {
    "br_highrise_bridges": 5, "br_hillside_villas": 7, "br_railway_viaduct": 6, "ca_field_noise": 0.7,
    "de_farmland": 1, "es_seville_cathedral": 1.5, "es_seville_square": 1.2, "fi_campus_sparse": 1, "fr_barn": 1,
    "fr_bridge": 1.5, "fr_campus": 6, "fr_coast": 0.5, "fr_crops": 0.4, "fr_estate": 4, "fr_field": 0.7,
    "fr_forest_sparse": 0.4, "fr_house": 1.5, "fr_industrial_west": 12, "fr_river": 1.2, "fr_rural_sparse": 1.5,
    "fr_slopes_sparse": 0.5, "fr_suburb": 5, "fr_town_sparse": 4, "nl_delft_centre": 8, "nl_delft_small": 0.6,
    "nl_powerline_a": 1.7, "nl_powerline_b": 1.7, "nl_powerline_c": 1.3, "nl_sluice": 1.7, "pl_hill_powerline": 2,
    "pl_valley_village": 4, "us_dam_lake_feet": 2, "us_mountain_forest_feet": 3, "us_neon_broadleaf": 0.4,
    "us_neon_mixed_conifers": 0.4, "us_neon_tall_conifers": 0.4, "us_suburb_feet": 2,
}  # fmt: skip
# These surveys have no building or label them, so an ambiguous point above this many metres is vegetation.
MIN_TREE_HEIGHTS = {
    "us_mountain_forest_feet": 0.5,
    "de_farmland": 2,
    "ca_field_noise": 2,
    "nl_powerline_a": 2,
    "nl_powerline_b": 2,
    "nl_powerline_c": 2,
    "nl_delft_centre": 4,
    "nl_delft_small": 4,
}
_VIRTUAL_POINT_CODE = 66  # Lidar HD adds these under bridges; they were never measured


@dataclass(frozen=True)
class Survey:
    """`table` is shuffled, so that a prefix is a random thinning. `density` is in points per square metre.

    `centres` are (n, 2) positions for scenes, in which rare labels are over-represented.
    """

    name: str
    table: np.ndarray
    density: float
    centres: np.ndarray


def read_surveys(data_directory: Path, countries: Collection[str] = (), exclude: bool = True) -> list[Survey]:
    """Read the surveys of train/ that are not from `countries`, such as "fr"; or only those, if not `exclude`."""
    with (data_directory / "manifest.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["file"].startswith("train/")]
    rows = [row for row in rows if (Path(row["file"]).stem.partition("_")[0] in countries) != exclude]
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda row: _read_survey(data_directory, row), rows))


def _read_survey(data_directory: Path, row: dict[str, str]) -> Survey:
    name, cloud, rng = Path(row["file"]).stem, laspy.read(data_directory / row["file"]), np.random.default_rng(0)
    cloud = cloud[rng.permutation(np.flatnonzero(np.asarray(cloud.classification) != _VIRTUAL_POINT_CODE))]
    xyz = (cloud.xyz - [*cloud.header.mins[:2], 0]) * (US_FOOT if "Feet" in row["notes"] else 1)
    codes = np.array(cloud.classification)
    returns = np.array(cloud.return_number), np.array(cloud.number_of_returns)
    labels = _get_label_table(name, row["labels"])[codes]
    table = create_table(PointCloud(xyz.astype(np.float32, order="C"), (0.0, 0.0), *returns, codes), labels)
    table[:, LABEL] = labels = _refine_labels(name, labels, codes, get_heights(table))
    if cloud.intensity.max():
        histogram = np.bincount(cloud.intensity)
        table[:, INTENSITY] = ((histogram.cumsum() - histogram / 2) / len(table))[cloud.intensity]
    if "red" in cloud.point_format.dimension_names and cloud.red.max():
        colours = np.column_stack([cloud.red, cloud.green, cloud.blue])
        table[:, RED:] = colours / (65535 if colours.max() > 255 else 255)
    counts = np.bincount(labels)
    frequencies = (np.maximum(counts, 200) ** -0.6)[labels]
    centres = table[rng.choice(len(table), 5000, p=frequencies / frequencies.sum()), :Z]
    return Survey(name, table, float(row["points_per_m2"]), centres)


def _get_label_table(name: str, rules: str) -> np.ndarray:
    """Return (256,) uint8 labels by code, from the manifest's rules such as "1=vegetation|other 2=ground"."""
    labels = np.zeros(256, np.uint8)
    for code, groups in (rule.split("=") for rule in rules.split()):
        label = sum({GROUP_LABELS[group] for group in groups.split("|")})
        labels[int(code)] = label | TOWER if label & WIRE and label != WIRE else label
    if name.startswith("nl_powerline"):
        labels[15] = TOWER
    if name.startswith("nl_delft"):
        labels[26] = BRIDGE  # their only civil structures are canal bridges
    return labels


def _refine_labels(name: str, labels: np.ndarray, codes: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """Narrow or widen partial labels by the height above the producer's ground."""
    is_ambiguous = (labels & VEGETATION > 0) & (labels & OTHER > 0)
    labels[is_ambiguous & (heights > MIN_TREE_HEIGHTS.get(name, np.inf))] = VEGETATION
    labels[is_ambiguous & (np.abs(heights) < 0.12)] |= GROUND  # some producers leave true ground unclassified
    labels[(heights > 0.7) & (labels == 0)] = OBJECT
    labels[(heights > 0.7) & (labels & OBJECT > 0)] &= OBJECT
    labels[(heights < -1) & np.isin(codes, (7, 65))] = OTHER
    if name.startswith("fr_"):  # Lidar HD leaves parts of roofs, walls and wires in class 1
        labels[(codes == 1) & (heights > 3)] |= BUILDING | WIRE
    return labels


def describe_surveys(surveys: Collection[Survey]) -> list[dict[str, object]]:
    """Return the `trained_on` entries of a model card."""
    return [{"name": f"{s.name}.laz", "points": int(np.count_nonzero(s.table[:, LABEL]))} for s in surveys]
