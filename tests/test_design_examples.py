"""The sink, the tool and the architecture that docs/design.md shows how to add."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import laspy
import numpy as np
import pytest

from semseg_plugin import api, tools
from semseg_plugin.core.class_schemes import ASPRS, ClassScheme
from semseg_plugin.core.progress import Progress
from semseg_plugin.core.source import PointCloudSource
from semseg_plugin.engine.io.array_store import ArrayStore
from semseg_plugin.engine.networks import architectures
from semseg_plugin.engine.pipeline.block_processor import BlockRequirements
from semseg_plugin.engine.pipeline.job import run_pipeline
from semseg_plugin.engine.pipeline.output_sink import Job, OutputSink, SinkBlock
from semseg_plugin.engine.pipeline.tile_set import open_tile_set
from semseg_plugin.engine.terrain.existing_ground import ExistingGroundFilter
from tests.clouds import generate_house_scene, read_classes, write_las

GUIDE = Path(__file__).parents[1] / "docs" / "design.md"
SINK, TOOL, ARCHITECTURE = re.findall(r"```python\n(.*?)```", GUIDE.read_text(), re.DOTALL)


def add_module(package, name, source, directory, monkeypatch):
    (directory / f"{name}.py").write_text(source)
    monkeypatch.setattr(package, "__path__", [*package.__path__, str(directory)])
    return import_module(f"{package.__name__}.{name}")


def test_example_sink_measures_the_tallest_building(tmp_path):
    imports = (dataclass, Any, Mapping, Sequence, ClassScheme, Progress, ArrayStore, ExistingGroundFilter)
    namespace = {item.__name__: item for item in (*imports, BlockRequirements, Job, OutputSink, SinkBlock)}
    namespace |= {"np": np}
    exec(SINK, namespace)
    xyz, is_roof = generate_house_scene()
    xyz[:, 2] = np.where(is_roof, 107.5, 100.0)
    path = write_las(tmp_path / "in.laz", xyz, classification=np.where(is_roof, 6, 2))
    tile_set = open_tile_set([PointCloudSource(str(path))], tmp_path, Progress())
    result = run_pipeline(tile_set, [], [namespace["TallestBuildingSink"](ASPRS)], Progress())
    assert result.values["tallest"] == pytest.approx(7.5, abs=0.01)


def test_example_tool_runs(tmp_path, monkeypatch):
    tool = add_module(tools, "flatten", TOOL, tmp_path, monkeypatch).TOOL
    tool.run(
        {"input": write_las(tmp_path / "in.laz", generate_house_scene()[0]), "output": tmp_path / "out.laz"}, Progress()
    )
    assert not np.array(laspy.read(tmp_path / "out.laz").z).any()


def test_example_architecture_trains(tmp_path, monkeypatch):
    add_module(architectures, "per_point", ARCHITECTURE, tmp_path, monkeypatch)
    monkeypatch.setitem(architectures.ARCHITECTURES, "per-point", "Per point")
    xyz, is_roof = generate_house_scene(2500)
    cloud, model = (
        write_las(tmp_path / "in.laz", xyz, classification=np.where(is_roof, 6, 2)),
        tmp_path / "m.safetensors",
    )
    api.train_network(cloud, output=model, architecture="per-point", epochs=2)
    api.classify_network(cloud, tmp_path / "out.laz", model=model, change="all")
    assert (read_classes(tmp_path / "out.laz") == read_classes(cloud)).mean() > 0.95
