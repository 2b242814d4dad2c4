"""Random training scenes: a crop of a real survey or a generated site, with random edits."""

from collections.abc import Sequence
from dataclasses import dataclass

import landscape_edits
import numpy as np
import sensor_edits
from scene_table import (
    BRIDGE,
    CLASS_CODES,
    OTHER,
    VEGETATION,
    WATER,
    X,
    Y,
    Z,
    create_table,
    draw_log_uniform,
    get_heights,
    get_labels,
)
from surveys import SAMPLING_WEIGHTS, Survey

from semseg_plugin.engine.geometry.point_cloud import PointCloud
from semseg_plugin.engine.synthetic import landforms, structures
from semseg_plugin.engine.synthetic.random_scenes import generate_random_scene
from semseg_plugin.engine.synthetic.scanner import simulate_scan
from semseg_plugin.engine.synthetic.site import Pose, Site

MIN_POINT_COUNT = 300
_FOREST_NAMES = (
    "us_mountain_forest_feet",
    "pl_hill_powerline",
    "br_hillside_villas",
    "br_railway_viaduct",
    "fr_suburb",
    "fr_river",
    "fr_estate",
    "ca_field_noise",
)
_NO_TOP_SURFACE = ("fr_estate",)  # reserved for testing that edit


@dataclass(frozen=True)
class SceneConfig:
    """The distribution of scenes for one model.

    Attributes:
        point_count, size_range: A scene has about this many points, within this range of widths in metres.
        generated, sparse, thinned: The probabilities of a generated site, of under 2 points/m², and of any thinning.
        relief, cliff, noise, top_surface: The probabilities of those edits.
        max_ranging_error: In metres.
    """

    point_count: int
    size_range: tuple[float, float]
    generated: float
    sparse: float
    thinned: float
    relief: float
    cliff: float
    noise: float
    top_surface: float
    max_ranging_error: float


TERRAIN_SCENES = SceneConfig(330_000, (60, 384), 0.4, 0.45, 0.7, 0.5, 0.07, 0.13, 0.06, 0.22)
POINT_SCENES = SceneConfig(220_000, (70, 256), 0.1, 0.15, 0.55, 0.3, 0.025, 0.04, 0.15, 0.1)


def create_scene(surveys: Sequence[Survey], config: SceneConfig, rng: np.random.Generator) -> np.ndarray:
    """Return a scene table with at least `MIN_POINT_COUNT` points."""
    while True:
        table = _try_scene(surveys, config, rng)
        if len(table) >= MIN_POINT_COUNT:
            return table


def crop_survey(survey: Survey, size: float, density: float, rng: np.random.Generator) -> np.ndarray:
    """Return a rotated, mirrored and scaled square of `size` metres, at `density` points/m² if the survey has that."""
    scale, angle = draw_log_uniform(rng, 0.65 if survey.density < 0.5 else 0.82, 1.22), rng.uniform(0, 2 * np.pi)
    table = survey.table[: int(len(survey.table) * min(density / survey.density, 1))]
    centre = survey.centres[rng.integers(len(survey.centres))] + rng.uniform(-0.25, 0.25, 2) * size
    low, high = np.percentile(survey.centres, (1, 99), axis=0)
    inset = np.minimum(0.35 * size, (high - low) / 2)  # so that the survey covers most of the square
    centre = np.clip(centre, low + inset, high - inset)
    axes = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]) * [rng.choice([-1, 1]), 1]
    xy = (table[:, :Z] - np.float32(centre)) @ np.float32(axes * scale)
    indices = np.flatnonzero(np.maximum(np.abs(xy[:, X]), np.abs(xy[:, Y])) < size / 2)
    table = table.take(indices, axis=0)
    table[:, :Z] = xy[indices] + size / 2
    # Objects are scaled about the terrain, and the scatter of the ground stays as the sensor made it.
    table[:, Z] += (draw_log_uniform(rng, 0.78, 1.3) - 1) * np.maximum(get_heights(table) - 0.3, 0)
    return table


def _try_scene(surveys: Sequence[Survey], config: SceneConfig, rng: np.random.Generator) -> np.ndarray:
    def is_drawn(probability: float) -> bool:
        return rng.random() < probability

    weights = np.array([SAMPLING_WEIGHTS[survey.name] for survey in surveys])
    survey = None if is_drawn(config.generated) else surveys[rng.choice(len(surveys), p=weights / weights.sum())]
    draw = rng.random()
    density = survey.density if survey else draw_log_uniform(rng, 4, 150 if is_drawn(0.3) else 20)
    if draw < config.thinned:
        density = min(density, draw_log_uniform(rng, *((0.15, 2) if draw < config.sparse else (2, 25))))
    size = float(np.clip((config.point_count / density) ** 0.5, *config.size_range))
    table = crop_survey(survey, size, density, rng) if survey else _generate_site(size, density, rng)
    is_level = np.isin(get_labels(table), (WATER, BRIDGE)).sum() > 0.01 * len(table)
    has_channel = survey is not None and not is_level and is_drawn(0.14)
    is_top_surface = density > 1 and not (survey and survey.name in _NO_TOP_SURFACE) and is_drawn(config.top_surface)
    can_tilt = not (is_level or has_channel)
    # Each edit takes the table, these further arguments, and the generator.
    edits = [
        (has_channel, landscape_edits.add_channel, size),
        (is_drawn(0.2), _add_trees, surveys, size, density),
        (is_drawn(0.17), landscape_edits.close_canopy),
        (survey and can_tilt and is_drawn(config.relief), landscape_edits.add_relief, size),
        (can_tilt and is_drawn(config.cliff), landscape_edits.add_cliff, size, density),
        (is_top_surface, sensor_edits.to_top_surface, density),
        (not is_top_surface and density > 1.5 and is_drawn(config.noise), sensor_edits.add_strip_offset, size),
        (not is_top_surface and is_drawn(0.3), sensor_edits.add_ranging_error, config.max_ranging_error),
        (density > 3 and is_drawn(config.noise / 3), sensor_edits.crop_to_street_view),
        (is_drawn(0.45 if density < 3 else 0.12), sensor_edits.drop_returns),
        (is_drawn(1.5 * config.noise), sensor_edits.add_low_noise),
        (is_drawn(config.noise), sensor_edits.add_low_clusters),
        (is_drawn(config.noise / 2), sensor_edits.add_solar_noise),
        (is_drawn(config.noise / 3), sensor_edits.add_cloud),
        (is_drawn(0.55 if density < 2 else 0.3), sensor_edits.erase_return_numbers),
    ]
    for is_applied, apply_edit, *arguments in edits:
        if is_applied and len(table) >= MIN_POINT_COUNT:
            table = apply_edit(table, *arguments, rng)
    return table


def _add_trees(
    table: np.ndarray, surveys: Sequence[Survey], size: float, density: float, rng: np.random.Generator
) -> np.ndarray:
    forests = [survey for survey in surveys if survey.name in _FOREST_NAMES] or surveys
    trees = crop_survey(forests[rng.integers(len(forests))], size, density, rng)
    trees = trees[(get_labels(trees) == VEGETATION) & (get_heights(trees) > 0.5)]
    return landscape_edits.add_canopy(table, trees, rng) if len(trees) else table


def _generate_site(size: float, density: float, rng: np.random.Generator) -> np.ndarray:
    if size > 350 and rng.random() < 0.07:
        points = _generate_wide_roof(density, rng)
    else:
        points = generate_random_scene(int(rng.integers(2**31)), size, density * 0.75)
    labels = np.full(256, OTHER, np.uint8)
    labels[list(CLASS_CODES)] = 1 << np.arange(len(CLASS_CODES))
    labels[[3, 4]] = VEGETATION
    return create_table(points, labels[points.classification])


def _generate_wide_roof(density: float, rng: np.random.Generator) -> PointCloud:
    """One roof of 200 to 320 m on open land, which the other scenes have no room for."""
    length = rng.uniform(200, 320)
    site = Site(length + rng.uniform(70, 200), min(density, 2), rng, scatter=rng.choice([0.2, 0.5, 1.0]))
    landforms.add_hills(
        site, site.sample_log_uniform(0.001, 0.02) * site.sample_bernoulli(0.6), site.sample_log_uniform(100, 400)
    )
    centre = Pose(site.size / 2, site.size / 2, rng.uniform(0, np.pi) * site.sample_bernoulli(0.6))
    width, height = length * min(rng.uniform(0.7, 1.2), 1), site.sample_log_uniform(3.5, 25)
    if site.sample_bernoulli(0.4):
        structures.add_hall(site, centre, length, width, height)
    else:
        landforms.add_platform(site, centre, length + 12, width + 12, 0, 1)
        structures.add_building_wing(
            site, centre, length, width, site.get_ground_elevation(centre) + height, rng.choice([0, 0, 0.02])
        )
    return simulate_scan(site, site.sample_log_uniform(0.005, 0.06))
