"""Check quality: its findings on untouched tiles, and its recall of faults that are injected into them."""

import json
import tempfile
from collections import Counter
from pathlib import Path

import laspy
import numpy as np
from scipy.spatial import KDTree
from scoring import create_parser, print_heading, print_row

SITES = {
    "train": ("fr_industrial_west", "fr_suburb", "fr_estate", "fr_campus", "fr_town_sparse", "nl_delft_centre"),
    "check": (
        "fr_industrial_east",
        "fr_urban",
        "fr_town_sparse_b",
        "nl_amsterdam_a",
        "nl_amsterdam_b",
        "nl_powerline_d",
    ),
}
FAULT_TYPES = {
    "spike": {"ground_spike", "ground_on_roof"},
    "vegetation as ground": {"ground_spike", "ground_on_roof"},
    "pit": {"ground_pit"},
    "roof patch as ground": {"ground_on_roof", "ground_spike"},
    "building as ground": {"ground_on_roof", "ground_spike"},
    "building points in the air": {"floating_building"},
    "raised building": {"floating_building"},
    "high noise": {"unflagged_noise"},
    "low noise": {"unflagged_noise"},
}
MIN_SEPARATION, MATCH_DISTANCE, FAULTS_PER_TYPE = 15.0, 3.0, 8


class FaultInjector:
    """Changes `xyz` and `classes` in place. `faults` lists the type and the point indices of each change."""

    def __init__(self, xyz: np.ndarray, classes: np.ndarray, seed: int) -> None:
        self.xyz, self.classes, self.faults = xyz, classes, []
        self._rng, self._is_free = np.random.default_rng(seed), np.ones(len(xyz), bool)
        self._tree = KDTree(xyz[:, :2], balanced_tree=False, compact_nodes=False)
        self._ground_indices = np.flatnonzero(classes == 2)
        self._ground_tree = KDTree(xyz[self._ground_indices, :2], balanced_tree=False, compact_nodes=False)

    def inject_faults(self) -> None:
        for fault_type in self._rng.permutation(list(FAULT_TYPES) * FAULTS_PER_TYPE).tolist():
            if len(indices := self._inject_fault(fault_type)):
                self.faults.append((fault_type, indices))
                for position in np.unique(self.xyz[indices, :2] // 4, axis=0) * 4 + 2:
                    self._is_free[self._tree.query_ball_point(position, MIN_SEPARATION)] = False

    def _inject_fault(self, fault_type: str) -> np.ndarray:
        rng, z = self._rng, self.xyz[:, 2]
        if fault_type == "vegetation as ground":
            self.classes[indices := self._sample_points((1, 4, 5), 2.0)] = 2
        elif fault_type == "roof patch as ground":
            self.classes[indices := self._sample_points((6,), 2.5, rng.uniform(2, 6))] = 2
        elif fault_type == "building as ground":
            self.classes[indices := self._sample_building()] = 2
        elif fault_type == "raised building":
            z[indices := self._sample_building()] += rng.uniform(15, 40)
        elif fault_type == "building points in the air":
            indices = self._sample_points((2,), -1, rng.uniform(2, 5))[::2]
            neighbours = self._tree.query_ball_point(self.xyz[indices, :2], 2.0)
            if any((self.classes[entry] == 6).any() for entry in neighbours):  # it would be attached to a building
                return indices[:0]
            z[indices], self.classes[indices] = z[indices] + rng.uniform(8, 40), 6
        else:
            indices = self._sample_points((2,), -1)
            offsets = {"spike": (1.5, 8), "pit": (-8, -1.5), "high noise": (30, 120), "low noise": (-30, -3)}
            z[indices] += rng.uniform(*offsets[fault_type])
            self.classes[indices] = 1 if "noise" in fault_type else 2
        return indices

    def _sample_points(self, codes: tuple[int, ...], min_height: float, radius: float = 0.0) -> np.ndarray:
        """Return a point of `codes` at least `min_height` above the nearest ground, with those within `radius`."""
        candidates = np.flatnonzero(self._is_free & np.isin(self.classes, codes))
        for index in self._rng.choice(candidates, min(len(candidates), 50)):
            ground_index = self._ground_indices[self._ground_tree.query(self.xyz[index, :2])[1]]
            if self.xyz[index, 2] - self.xyz[ground_index, 2] >= min_height:
                indices = np.array(self._tree.query_ball_point(self.xyz[index, :2], radius) if radius else [index])
                return indices[np.isin(self.classes[indices], codes)]
        return np.empty(0, int)

    def _sample_building(self) -> np.ndarray:
        """Return a connected component of the building points, in 2 m cells, that has no fault yet."""
        from scipy import ndimage

        indices = np.flatnonzero(self.classes == 6)
        cells = tuple(((self.xyz[indices, :2] - self.xyz[:, :2].min(axis=0)) // 2).astype(int).T)
        mask = np.zeros([axis.max(initial=0) + 1 for axis in cells], bool)
        mask[cells] = True
        labels = ndimage.label(mask, np.ones((3, 3)))[0]
        candidates = np.setdiff1d(
            np.flatnonzero(np.bincount(labels[mask]) >= 10), labels[cells][~self._is_free[indices]]
        )
        return indices[labels[cells] == self._rng.choice(candidates)] if len(candidates) else indices[:0]


def find_misclassification(cloud: laspy.LasData, directory: Path) -> tuple[list[dict], float]:
    """Return the findings other than voids, and the surveyed area in km²."""
    from semseg_plugin import api

    cloud.write(directory / "in.las")
    api.check_quality(directory / "in.las", json=directory / "out.json")
    result = json.loads((directory / "out.json").read_text())
    return [finding for finding in result["findings"] if finding["type"] != "void"], result["area"] / 1e6


def is_detected(findings: list[dict], fault_type: str, xy: np.ndarray) -> bool:
    positions = [(finding["x"], finding["y"]) for finding in findings if finding["type"] in FAULT_TYPES[fault_type]]
    return bool(positions) and KDTree(positions).query(xy)[0].min() <= MATCH_DISTANCE


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--split", choices=SITES, default="check")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    injected, detected, totals = Counter(), Counter(), np.zeros(2)
    print_heading("Site", "km²", "Findings, untouched", "Per km²", "Injected", "Detected", "Findings by type")
    for site in SITES[options.split]:
        cloud = laspy.read(options.data / options.split / f"{site}.laz")
        with tempfile.TemporaryDirectory() as directory:
            baseline, area = find_misclassification(cloud, Path(directory))
            injector = FaultInjector(np.array(cloud.xyz), np.array(cloud.classification), options.seed)
            injector.inject_faults()
            cloud.z, cloud.classification = injector.xyz[:, 2], injector.classes
            findings, _ = find_misclassification(cloud, Path(directory))
        findings = [finding for finding in findings if finding not in baseline]
        hits = [name for name, indices in injector.faults if is_detected(findings, name, injector.xyz[indices, :2])]
        injected.update(name for name, _ in injector.faults)
        detected.update(hits)
        totals += len(baseline), area
        types = dict(Counter(finding["type"] for finding in baseline))
        print_row(site, f"{area:.3f}", len(baseline), len(baseline) / area, len(injector.faults), len(hits), types)
    print_row("All", f"{totals[1]:.3f}", int(totals[0]), totals[0] / totals[1], injected.total(), detected.total(), "")
    print_heading("Fault", "Injected", "Detected")
    for fault_type in FAULT_TYPES:
        print_row(fault_type, injected[fault_type], detected[fault_type])


if __name__ == "__main__":
    main()
