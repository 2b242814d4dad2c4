"""Locations that an analyst should inspect."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

MAX_FINDINGS_PER_TYPE = 10_000
X, Y, Z, HEIGHT, AREA = range(5)


@dataclass
class FindingSet:
    """`counts` has every finding by type, and `rows` the largest `MAX_FINDINGS_PER_TYPE` of each.

    A row is float64 x, y and z on the map, a height difference in metres (NaN if undefined), and an area in m².
    """

    counts: Counter[str] = field(default_factory=Counter)
    rows: dict[str, np.ndarray] = field(default_factory=dict)

    def add_findings(self, finding_type: str, xyz: np.ndarray, heights: np.ndarray, areas: np.ndarray) -> None:
        if not len(xyz):
            return
        self.counts[finding_type] += len(xyz)
        rows = np.concatenate([self.rows.get(finding_type, np.empty((0, 5))), np.column_stack([xyz, heights, areas])])
        volumes = np.fmax(np.abs(rows[:, HEIGHT]), 1) * rows[:, AREA]
        self.rows[finding_type] = rows[np.lexsort((rows[:, X], rows[:, Y], -volumes))[:MAX_FINDINGS_PER_TYPE]]
