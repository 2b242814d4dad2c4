"""Generated forest stands with known trees, on which the constants of the tree detector are chosen."""

from dataclasses import dataclass

import numpy as np

WIDTH = 64.0
_FOLIAGE_DENSITY = 70  # scatterers per m² of crown projection
_FOOTPRINT = 0.16  # metres


@dataclass(frozen=True)
class Stand:
    """`height_spread` is 0 for an even-aged stand and 1 for one with every height up to `max_height`."""

    stems_per_hectare: float
    max_height: float
    height_spread: float
    conifer_fraction: float
    crown_scale: float = 1.0


STANDS = {
    "uneven-aged mixed": Stand(500, 32, 0.85, 0.6),
    "uneven-aged conifer": Stand(400, 38, 0.8, 1.0),
    "conifer plantation": Stand(800, 22, 0.3, 1.0, 0.8),
    "young mixed": Stand(1000, 15, 0.6, 0.5),
    "mature broadleaf": Stand(200, 30, 0.5, 0.0, 1.2),
    "park": Stand(50, 24, 0.75, 0.2, 1.6),
    "street trees": Stand(90, 13, 0.7, 0.1, 1.3),
    "scattered trees": Stand(25, 20, 0.85, 0.3, 1.2),
}


def generate_stand(stand: Stand, pulse_density: float, slope: float, seed: int) -> tuple[np.ndarray, ...]:
    """Return (n, 3) points, their (n,) classes 2 and 5, and the (trees, 3) x, y and height of each stem."""
    rng = np.random.default_rng(seed)
    count = round(stand.stems_per_hectare * WIDTH**2 / 1e4)
    heights = np.sort(stand.max_height * (1 - stand.height_spread * rng.beta(1.5, 1.3, count)))[::-1]
    trees, radii, crowns = np.empty((0, 3)), np.empty(0), []
    broadleaf_cover = rng.choice([1.0, 0.5, 0.2])  # down to bare branches
    for height in heights:
        is_conifer = rng.random() < stand.conifer_fraction
        radius = (0.9 + 0.085 * height if is_conifer else 1.0 + 0.14 * height) * stand.crown_scale
        radius *= rng.lognormal(0, 0.18)
        for position in rng.uniform(0, WIDTH, (30, 2)):  # a stem keeps out of the inner crowns of taller trees
            if (np.hypot(*(trees[:, :2] - position).T) > 0.42 * (radii + radius) * rng.uniform(0.6, 1.4)).all():
                break
        crown = (_generate_conifer if is_conifer else _generate_broadleaf)(rng, height, radius)
        crown = crown[: round(len(crown) * (1 if is_conifer else broadleaf_cover))]
        crown[:, 2] += height - crown[:, 2].max()
        crown[:, :2] += crown[:, 2:] * rng.normal(0, 0.025 if is_conifer else 0.05, 2)  # the lean of the stem
        crowns.append(crown + np.array([*position, slope * position[0]]))
        trees, radii = np.vstack([trees, [*position, height]]), np.append(radii, radius)
    return *_scan_foliage(rng, np.concatenate(crowns), pulse_density, slope), trees


def _generate_conifer(rng: np.random.Generator, height: float, radius: float) -> np.ndarray:
    """Drooping branches of random length around a stem."""
    length, count = height * rng.uniform(0.45, 0.8), round(_FOLIAGE_DENSITY * np.pi * radius**2)
    depths = np.append(np.linspace(0, 1 / length, 4), rng.random(round(7 * length)))
    reaches = 0.15 + radius * depths ** rng.uniform(0.6, 0.95) * rng.uniform(0.6, 1.25, len(depths))
    branches = rng.choice(len(depths), count, p=(reaches + 0.3) ** 2 / ((reaches + 0.3) ** 2).sum())
    distances, azimuths = reaches[branches] * rng.random(count) ** 0.6, rng.uniform(0, 2 * np.pi, len(depths))[branches]
    xyz = np.column_stack([distances * np.cos(azimuths), distances * np.sin(azimuths), -depths[branches] * length])
    xyz[:, 2] -= 0.25 * distances
    return xyz + rng.normal(0, 1, (count, 3)) * (0.1 + 0.05 * distances[:, None])


def _generate_broadleaf(rng: np.random.Generator, height: float, radius: float) -> np.ndarray:
    """Clumps of foliage on the upper half of an ellipsoid."""
    count, clump_count = round(_FOLIAGE_DENSITY * np.pi * radius**2), round(10 + 5 * radius)
    directions = [_sample_hemisphere(rng, size) for size in (clump_count, count)]
    clump_radii = (0.4 + 0.17 * radius) * rng.uniform(0.6, 1.4, (clump_count, 1))
    axes = np.array([0.8 * radius, 0.8 * radius, height * rng.uniform(0.2, 0.4)])
    centres, clumps = directions[0] * axes * rng.normal(1, 0.1, (clump_count, 1)), rng.integers(clump_count, size=count)
    xyz = centres[clumps] + directions[1] * clump_radii[clumps] * rng.uniform(0.6, 1, (count, 1))
    is_inner = rng.random(count) < 0.3  # the branches inside and under the crown
    xyz[is_inner] *= np.column_stack([*[rng.uniform(0.6, 1, is_inner.sum())] * 2, rng.uniform(-0.7, 1, is_inner.sum())])
    return xyz


def _sample_hemisphere(rng: np.random.Generator, count: int) -> np.ndarray:
    vectors = rng.normal(size=(count, 3))
    vectors[:, 2] = np.abs(vectors[:, 2])
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _scan_foliage(
    rng: np.random.Generator, foliage: np.ndarray, pulse_density: float, slope: float
) -> tuple[np.ndarray, np.ndarray]:
    """A pulse returns its highest scatterer, and a third of those more than 2 m lower. Sparse foliage lets it pass."""
    foliage = foliage[((foliage[:, :2] >= 0) & (foliage[:, :2] < WIDTH)).all(axis=1)]
    size = round(WIDTH / _FOOTPRINT)
    has_pulse = rng.random(size**2) < pulse_density * _FOOTPRINT**2
    cells = (foliage[:, :2] / _FOOTPRINT).astype(int) @ (1, size)
    tops = np.full(size**2, -np.inf)
    np.maximum.at(tops, cells, foliage[:, 2])
    is_later_return = (foliage[:, 2] < tops[cells] - 2) & (rng.random(len(cells)) < 0.3)
    vegetation = foliage[has_pulse[cells] & ((foliage[:, 2] == tops[cells]) | is_later_return)]
    reaches_ground = rng.random(size**2) < 0.5 ** np.bincount(cells, minlength=size**2)
    y, x = (np.array(np.divmod(np.flatnonzero(has_pulse & reaches_ground), size)) + 0.5) * _FOOTPRINT
    points = np.concatenate([np.column_stack([x, y, slope * x]), vegetation])
    return points, np.repeat(np.uint8([2, 5]), [len(x), len(vegetation)])


def match_trees(detected: np.ndarray, surveyed: np.ndarray, height_weight: float = 1.0) -> np.ndarray:
    """Return which of the (n, 3) x, y, height rows of `detected` match one of `surveyed`, one to one, nearest first."""
    differences = detected[:, None] - surveyed
    pairs = np.argwhere(np.linalg.norm(differences, axis=2) < 2.1 + 0.14 * surveyed[:, 2])
    distances = np.linalg.norm(differences * (1, 1, height_weight), axis=2)
    is_matched, is_taken = np.zeros(len(detected), bool), np.zeros(len(surveyed), bool)
    for row, column in pairs[np.argsort(distances[tuple(pairs.T)], kind="stable")]:
        if not is_matched[row] and not is_taken[column]:
            is_matched[row] = is_taken[column] = True
    return is_matched
