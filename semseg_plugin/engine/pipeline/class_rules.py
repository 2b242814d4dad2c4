"""The rules that decide which points a tool may change."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ...core.class_schemes import ASPRS, ClassScheme
from ...core.errors import SemsegError
from ...core.progress import Progress
from ..geometry.bounds import Bounds, compute_bounds
from ..geometry.polygons import VectorFeature, is_inside_any_polygon


class PointState(IntEnum):
    EDITABLE = 0
    OTHER_CLASS = 1
    NOISE = 2
    WITHHELD = 3
    OUTSIDE_AREA = 4
    CROPPED = 5


@dataclass(frozen=True)
class ClassRules:
    """`editable_codes` are the codes that may be overwritten within `area`. Only points in `extent` are written.

    `area` and `extent` are in metres. `keeps_manual_points` protects the points that a user has set to an unclassified
    code.
    """

    editable_codes: frozenset[int] = frozenset()
    scheme: ClassScheme = ASPRS
    area: tuple[VectorFeature, ...] = ()
    extent: Bounds | None = None
    includes_withheld: bool = False
    keeps_manual_points: bool = False

    def compute_point_states(
        self, classes: np.ndarray, withheld: np.ndarray, x: np.ndarray, y: np.ndarray
    ) -> tuple[np.ndarray, ...]:
        """Return the (n,) uint8 `PointState`, and an (n,) bool mask of the points excluded from computation."""
        state_by_class = np.full(256, PointState.OTHER_CLASS, np.uint8)
        state_by_class[list(self.scheme.noise)] = PointState.NOISE
        state_by_class[list(self.editable_codes)] = PointState.EDITABLE
        states = state_by_class.take(classes)
        excluded = withheld | (states == PointState.NOISE.value)
        if not self.includes_withheld:
            states[withheld] = PointState.WITHHELD
        if self.area:
            states[(states == PointState.EDITABLE) & ~is_inside_any_polygon(self.area, x, y)] = PointState.OUTSIDE_AREA
        if self.extent:
            west, south, east, north = self.extent
            states[(x < west) | (x > east) | (y < south) | (y > north)] = PointState.CROPPED
        return states, excluded

    @property
    def editable_bounds(self) -> Bounds | None:
        """The bounds outside which no class changes, if there are any."""
        if self.area:
            return compute_bounds(*np.array([feature.bounds for feature in self.area]).reshape(-1, 2).T)
        return self.extent


def get_editable_codes(
    change: str, listed: Collection[int], assigned: Collection[int], scheme: ClassScheme, keep_ground: bool
) -> frozenset[int]:
    """The codes that `change` and `listed` make editable for a tool that can assign the codes `assigned`."""
    if listed and change != "all":
        codes = set(listed)
    elif listed:
        raise SemsegError("`classes` is set, but `change` is '{change}'. Set only one of them.", change=change)
    elif change == "listed":
        raise SemsegError("`change` is 'listed', but `classes` is empty.")
    else:
        codes = {
            "assignable": {*scheme.unclassified, *assigned} - set(scheme.noise),
            "unclassified": set(scheme.unclassified),
            "all": set(range(256)),
        }[change]
    return frozenset(codes - set(scheme.terrain if keep_ground else ()))


def warn_if_mostly_classified(
    counts: np.ndarray, final_counts: np.ndarray, assigned: set[int], rules: ClassRules, progress: Progress
) -> bool:
    """Warn if only unclassified points are editable and there are few. Return whether a warning was issued.

    `counts` is (states, 256) input points, `final_counts` (256,) output points, and `assigned` the tool's codes.
    """
    scheme, preserved_counts = rules.scheme, counts[PointState.OTHER_CLASS]
    if rules.editable_codes != set(scheme.unclassified) or not preserved_counts.any():
        return False
    editable_count = counts[[PointState.EDITABLE, PointState.OUTSIDE_AREA]].sum()
    terrain_count = preserved_counts[list(scheme.terrain)].sum()
    # Classifying the points above existing ground is a normal second step, so terrain classes have less weight.
    is_mostly_classified = editable_count < max(preserved_counts.sum() - terrain_count, preserved_counts.sum() / 4)
    if assigned <= {*scheme.unclassified, *scheme.ground}:
        added_count = (final_counts - counts[PointState.OTHER_CLASS : PointState.CROPPED].sum(axis=0))[
            list(scheme.ground)
        ].sum()
        is_mostly_classified |= added_count < terrain_count / 10
    if is_mostly_classified:
        progress.warn(
            "Few points can be changed: {count:,} of {total:,} points are classified already, and existing classes and "
            "ground are kept. To reclassify everything, set 'Points to change' to 'All points' (--change all).",
            count=preserved_counts.sum(),
            total=counts[: PointState.CROPPED].sum(),
        )
    return bool(is_mostly_classified)


def log_preserved_points(counts: np.ndarray, rules: ClassRules, progress: Progress) -> None:
    """Log why points keep their class. `counts` is (states, 256)."""
    counts, editable_codes = counts.copy(), list(rules.editable_codes)
    if manual_count := counts[PointState.OTHER_CLASS, editable_codes].sum():
        progress.info("Unchanged: {count:,} points that were manually set to unclassified.", count=manual_count)
        counts[PointState.OTHER_CLASS, editable_codes] = 0
    totals = counts.sum(axis=1)
    if totals[PointState.OTHER_CLASS]:
        codes = ", ".join(map(str, np.flatnonzero(counts[PointState.OTHER_CLASS])))
        progress.info(
            "Unchanged: {count:,} points that are already in classes {codes}.",
            count=totals[PointState.OTHER_CLASS],
            codes=codes,
        )
    if totals[PointState.NOISE]:
        progress.info("Unchanged: {count:,} noise points.", count=totals[PointState.NOISE])
    if totals[PointState.WITHHELD]:
        progress.info("Unchanged: {count:,} withheld points.", count=totals[PointState.WITHHELD])
    if totals[PointState.OUTSIDE_AREA]:
        progress.info("Unchanged: {count:,} points outside the polygons.", count=totals[PointState.OUTSIDE_AREA])
