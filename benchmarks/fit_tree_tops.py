"""Fit the weights of `engine/extraction/tree_tops.py` to generated stands, and print them."""

from itertools import product

import numpy as np
from sklearn.linear_model import LogisticRegression

from semseg_plugin.engine.extraction.tree_tops import CELL_SIZE, MIN_HEIGHT, compute_candidate_features, select_tops

from .forest_stands import STANDS, WIDTH, generate_stand, match_trees

PULSE_DENSITIES = (1.5, 5, 10, 25)
SLOPES = (0.0, 0.2, 0.6)
BORDER = 4.0


def create_example(name: str, density: float, slope: float, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the (n, 3) x, y and height of the candidates, their features, and the true trees."""
    points, classes, trees = generate_stand(STANDS[name], density, slope, seed)
    vegetation, size = points[classes == 5], round(WIDTH / CELL_SIZE)
    canopy = np.full((size, size), np.nan, np.float32)
    np.fmax.at(canopy, tuple((vegetation[:, 1::-1] / CELL_SIZE).astype(int).T), vegetation[:, 2])
    heights = canopy - slope * (np.arange(size) + 0.5) * CELL_SIZE
    canopy[heights < MIN_HEIGHT] = np.nan
    cells, features = compute_candidate_features(canopy, heights)
    return np.column_stack([(cells[:, ::-1] + 0.5) * CELL_SIZE, heights[tuple(cells.T)]]), features, trees


def is_interior(positions: np.ndarray) -> np.ndarray:
    return (np.abs(positions[:, :2] - WIDTH / 2) < WIDTH / 2 - BORDER).all(axis=1)


def main() -> None:
    settings = list(product(STANDS, PULSE_DENSITIES, SLOPES))
    examples = [create_example(*setting, seed) for seed, setting in enumerate(settings)]
    rows = []
    for candidates, features, trees in examples:
        is_top, is_used = match_trees(candidates, trees, height_weight=3), is_interior(candidates)
        # Open stands have fewer candidates, and would count for little without the weights.
        rows.append((features[is_used], is_top[is_used], np.full(is_used.sum(), (150 / len(trees)) ** 0.5)))
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    weights = model.fit(*map(np.concatenate, zip(*rows, strict=True))).coef_[0].round(2)
    print(weights.tolist())
    scores = []
    for seed, setting in enumerate(settings, len(settings)):
        candidates, features, trees = create_example(*setting, seed)
        tops = candidates[select_tops(candidates[:, 1::-1] / CELL_SIZE, features, weights)]
        match_count = match_trees(tops, trees)[is_interior(tops)].sum()
        scores.append(2 * match_count / (is_interior(tops).sum() + is_interior(trees).sum()))
    for name, row in zip(STANDS, np.reshape(scores, (len(STANDS), len(PULSE_DENSITIES), -1)).mean(axis=2), strict=True):
        print(f"{name}: held-out F-score {row.mean():.2f}, by pulse density {row.round(2)}")
    print(f"Mean: {np.mean(scores):.3f}")


if __name__ == "__main__":
    main()
