"""Ground classification of the lowest point of each cell."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from .cell_features import CellCandidates
from .step_features import label_segments
from .unet import UNetWeights, predict_cells


@dataclass(frozen=True)
class SegmentRejection:
    """Lowers the log odds of all cells in a mostly non-ground segment, which removes false ground inside roofs."""

    strength: float = 5
    """Log odds subtracted from a cell whose segment has a score of -1."""
    link: float = 0.25
    """Maximum height difference between adjacent cells of a segment, in metres."""

    def adjust_logits(self, candidates: CellCandidates, logits: np.ndarray) -> np.ndarray:
        """Return (n,) adjusted log odds of the lowest points from the (m,) `logits` of `candidates.mask`."""
        log_odds, cells = logits.take(candidates.mask_positions), candidates.cells
        segment_scores = compute_segment_votes(candidates.surface, cells, log_odds, self.link).take(cells)
        return log_odds + self.strength * np.minimum(segment_scores, 0)


@dataclass(frozen=True)
class GroundCellEnsemble:
    """An ensemble of two networks. The first gets its input rotated by 180 degrees, to decorrelate their errors."""

    first: UNetWeights
    second: UNetWeights
    segment_rejection: SegmentRejection = field(default_factory=SegmentRejection)

    def predict_logits(self, candidates: CellCandidates, cell_features: np.ndarray) -> np.ndarray:
        """Return (n,) float32 log odds that each cell's lowest point is ground."""
        rotated = cell_features[[0, 2, 1, 4, 3, *range(5, len(cell_features))], ::-1]
        logits = predict_cells(self.first, candidates.mask.rotate_half_turn(), rotated)[0, ::-1]
        logits = (logits + predict_cells(self.second, candidates.mask, cell_features)[0]) / 2
        return self.segment_rejection.adjust_logits(candidates, logits)


def compute_segment_votes(surface: np.ndarray, cells: np.ndarray, log_odds: np.ndarray, max_step: float) -> np.ndarray:
    """Compute (rows, columns) float32 mean ground scores of each cell's segment; negative means non-ground.

    The (n,) `log_odds` belong to the flat indices `cells`. The score saturates at 1, so that it does not depend on
    where a window crops a large ground segment.
    """
    segments = label_segments(surface, max_step)
    score_sums, cell_counts = (
        np.bincount(segments.take(cells), weights, segments.max() + 1) for weights in (np.tanh(log_odds / 2), None)
    )
    return np.minimum(1.6 * score_sums / (cell_counts + 1), 1).astype(np.float32).take(segments)
