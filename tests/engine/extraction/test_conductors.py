"""Catenary fitting, conductor tracing and towers."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.extraction.catenary import fit_catenary
from semseg_plugin.engine.extraction.conductors import trace_conductors
from semseg_plugin.engine.extraction.towers import find_towers, join_spans, merge_towers
from tests.product_scenes import generate_tower, generate_wire


def trace_spans(xyz):
    return join_spans(trace_conductors(xyz, np.ones(len(xyz), bool), [], Progress()), Progress())


@given(st.floats(300, 3000), st.floats(-150, 150), st.floats(0, 6.28))
def test_the_fit_reproduces_an_exact_catenary(constant, vertex, azimuth):
    stations = np.linspace(-200, 200, 400)
    z = constant * (np.cosh((stations - vertex) / constant) - 1)
    xyz = np.column_stack([5e5 + stations * np.cos(azimuth), 5e6 + stations * np.sin(azimuth), z])
    assert np.abs(fit_catenary(xyz).compute_residuals(xyz)[1]).max() < 0.03


@pytest.mark.parametrize(
    ("length", "sag", "spacing", "offsets"),
    [
        (40, 0.5, 0.3, [(0, 0), (0.6, 0), (1.2, 0)]),
        (300, 9, 0.7, [(0, 0), (0.45, 0), (0, 0.45), (0.45, 0.45)]),
        (200, 5, 2, [(0, 0), (3, 0), (0, 6)]),
    ],
    ids=["distribution line", "quad bundle", "sparse points"],
)
def test_each_wire_of_each_span_is_one_conductor(length, sag, spacing, offsets):
    wires = [
        generate_wire((i * length, y, 130 + z), ((i + 1) * length, y, 130 + z), sag, spacing, seed=10 * i + k)
        for i in range(3)
        for k, (y, z) in enumerate(offsets)
    ]
    conductors, towers = trace_spans(np.concatenate(wires))
    assert [curve.sag for curve in conductors] == pytest.approx([sag] * len(wires), rel=0.12)
    assert sorted(tower.x for tower in merge_towers(towers)) == pytest.approx([length, 2 * length], abs=1)


def test_a_trace_crosses_a_gap_and_ignores_misclassified_foliage():
    wire = generate_wire((0, 0, 140), (400, 0, 150), 12)
    foliage = np.random.default_rng(0).uniform((0, -5, 100), (10, 5, 105), (800, 3))
    (conductor,), towers = trace_spans(np.concatenate([wire[np.abs(wire[:, 0] - 150) > 20], foliage]))
    assert conductor.length == pytest.approx(400, abs=3)
    assert not towers


def test_a_tower_with_a_gap_between_its_legs_is_found_once():
    xyz = np.concatenate([generate_tower(0, 0, 40), generate_tower(30, 0, 40)])
    towers = merge_towers(find_towers(xyz[np.abs(xyz[:, 2] - 118) > 12]))
    assert sorted(tower.x for tower in towers) == pytest.approx([0, 30], abs=6)
