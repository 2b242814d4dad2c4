"""Surveys of tiles without seams, resuming, and files larger than memory."""

import json
from dataclasses import replace
from functools import partial

import laspy
import numpy as np
import pytest
import rasterio

from semseg_plugin import api
from semseg_plugin.engine.pipeline import batches, block_index, concurrency, job, terrain_stage
from tests.clouds import (
    ORIGIN,
    RecordingListener,
    generate_house_scene,
    read_classes,
    read_tiled_classes,
    split_into_tiles,
    write_las,
)


@pytest.fixture
def single_tile_batches(monkeypatch):
    """Makes small tiles take the path of large ones."""
    monkeypatch.setattr(terrain_stage, "MAX_BATCH_POINTS", 1)


def test_tiled_classes_match_untiled(unclassified_path, classify_tool, tmp_path, single_tile_batches):
    tiles = split_into_tiles(unclassified_path, tmp_path / "in", 3)
    classify_tool(unclassified_path, tmp_path / "whole.laz")
    classify_tool(tmp_path / "in", tmp_path / "out.vpc")
    assert (read_tiled_classes(tmp_path / "out_tiles", tiles) == read_classes(tmp_path / "whole.laz")).mean() >= 0.999


def test_thinning_in_small_blocks_with_many_threads_preserves_the_classes(unclassified_path, tmp_path, monkeypatch):
    api.classify_ground(unclassified_path, tmp_path / "whole.laz")
    monkeypatch.setenv("SEMSEG_THREADS", "16")
    monkeypatch.setattr(terrain_stage, "_THINNING_BLOCK_POINTS", 1)
    api.classify_ground(unclassified_path, tmp_path / "blocks.laz")
    np.testing.assert_array_equal(read_classes(tmp_path / "blocks.laz"), read_classes(tmp_path / "whole.laz"))


@pytest.mark.parametrize("max_batch_points", [1, 10**9], ids=["batches", "blocks"])
def test_concurrent_batches_and_blocks_give_the_same_outputs(
    unclassified_path, tmp_path, monkeypatch, max_batch_points
):
    tiles, results = split_into_tiles(unclassified_path, tmp_path / "in", 2), []
    monkeypatch.setattr(terrain_stage, "MAX_BATCH_POINTS", max_batch_points)
    monkeypatch.setattr(batches, "WINDOW_CELLS", 64)
    monkeypatch.setenv("SEMSEG_THREADS", "16")
    for gigabytes in (1, 64):
        monkeypatch.setattr(concurrency, "get_memory_limit", lambda limit=gigabytes * 2**30: limit)
        dtm = tmp_path / f"{gigabytes}.tif"
        counts = api.classify_tile(tmp_path / "in", tmp_path / f"{gigabytes}.vpc", dtm=dtm)["changed"]
        with rasterio.open(dtm) as raster:
            results.append((read_tiled_classes(tmp_path / f"{gigabytes}_tiles", tiles), raster.read(), counts))
    np.testing.assert_equal(*results)


def test_shuffling_spilling_and_small_blocks_preserve_the_classes(
    unclassified_path, classify_tool, tmp_path, monkeypatch
):
    classify_tool(unclassified_path, tmp_path / "whole.laz")
    cloud = laspy.read(unclassified_path)
    order = np.random.default_rng(0).permutation(len(cloud))
    cloud[order].write(tmp_path / "shuffled.las")
    monkeypatch.setenv("SEMSEG_MEMORY_MB", "0")
    from_chunks = block_index.BlockIndex.from_chunks
    monkeypatch.setattr(
        block_index.BlockIndex, "from_chunks", lambda chunks, _, *rest: from_chunks(chunks, 30_000, *rest)
    )
    classify_tool(tmp_path / "shuffled.las", tmp_path / "out.las")
    assert (read_classes(tmp_path / "out.las") == read_classes(tmp_path / "whole.laz")[order]).mean() >= 0.999


def test_concurrent_blocks_give_the_same_classes(unclassified_path, tmp_path, single_tile_batches, monkeypatch):
    tiles = split_into_tiles(unclassified_path, tmp_path / "in")
    api.classify_forest(unclassified_path, tmp_path / "whole.laz")
    run = job.run_pipeline
    monkeypatch.setattr(
        job,
        "run_pipeline",
        lambda tiles, processors, sinks, progress, rules, _: run(
            tiles, [replace(processors[0], device="GPU")], sinks, progress, rules
        ),
    )
    api.classify_forest(tmp_path / "in", tmp_path / "out.vpc")
    assert (read_tiled_classes(tmp_path / "out_tiles", tiles) == read_classes(tmp_path / "whole.laz")).mean() >= 0.999


@pytest.mark.parametrize("name", ["merged.laz", "merged.copc.laz"])
def test_a_merged_output_holds_every_tile(unclassified_path, tmp_path, single_tile_batches, name):
    first, *more = (tmp_path / "in" / tile for tile in split_into_tiles(unclassified_path, tmp_path / "in"))
    api.classify_ground(unclassified_path, tmp_path / "whole.laz")
    api.classify_ground(first, tmp_path / name, more=more)
    scores = api.evaluate(tmp_path / name, tmp_path / "whole.laz")
    assert (scores["points"], scores["unmatched_reference"]) == (len(read_classes(unclassified_path)), 0)
    assert scores["overall_accuracy"] >= 0.999


def test_tiles_of_different_formats_and_scales_merge_without_loss(tmp_path):
    xyz, _ = generate_house_scene()
    write_las(tmp_path / "in" / "a.las", xyz[:2000], 2, red=500)
    write_las(tmp_path / "in" / "b.LAZ", xyz[2000:] + 0.003, 6, scales=[0.001] * 3, gps_time=3.5)
    api.classify_ground(tmp_path / "in", tmp_path / "out.laz")
    cloud = laspy.read(tmp_path / "out.laz")
    np.testing.assert_allclose(cloud.xyz, np.vstack([xyz[:2000], xyz[2000:] + 0.003]), rtol=0, atol=1e-6)
    assert (cloud.red[0], cloud.gps_time[-1]) == (500, 3.5)


def test_a_vpc_is_an_input_for_classifying_training_and_evaluating(sample_path, tmp_path):
    split_into_tiles(sample_path, tmp_path / "in")
    api.remap_classes(tmp_path / "in", tmp_path / "labels.vpc", table="3,4=5")
    assert len(json.loads((tmp_path / "labels.vpc").read_text())["features"]) == 4
    api.train_forest(tmp_path / "labels.vpc", output=tmp_path / "model.safetensors", trees=5, samples=20_000)
    api.classify_forest(
        tmp_path / "labels.vpc", tmp_path / "out.vpc", model=tmp_path / "model.safetensors", change="all"
    )
    assert api.evaluate(tmp_path / "out.vpc", tmp_path / "labels.vpc")["overall_accuracy"] > 0.9


def test_an_extent_crops_the_output_but_not_the_margin(tmp_path):
    xyz, roof = generate_house_scene()
    split_into_tiles(write_las(tmp_path / "in.laz", xyz), tmp_path / "in")
    extent = np.add([16.005, 16.005, 24.005, 24.005], np.tile(ORIGIN[:2], 2))
    api.classify_ground(tmp_path / "in", tmp_path / "out.laz", extent=extent.tolist())
    inside = ((xyz[:, :2] > extent[:2]) & (xyz[:, :2] < extent[2:])).all(axis=1)
    assert roof[inside].all() and read_classes(tmp_path / "out.laz").tolist() == [1] * inside.sum()


def test_a_stopped_job_resumes_only_with_the_same_input_and_settings(tmp_path, single_tile_batches):
    xyz, roof = generate_house_scene()
    tiles = split_into_tiles(write_las(tmp_path / "in.laz", xyz), tmp_path / "in")
    run = partial(api.classify_ground, tmp_path / "in", tmp_path / "out.vpc")

    def count_skipped_tiles(**settings):
        run(listener=(log := RecordingListener()), **settings)
        return sum(int(line.split()[0]) for line in log.lines if "finished already" in line)

    with pytest.raises(api.Cancelled):
        run(listener=RecordingListener(lambda _: len(list(tmp_path.glob("out_tiles/*.laz"))) >= 2))
    assert not (tmp_path / "out.vpc").exists()
    assert count_skipped_tiles() == 2
    assert (read_tiled_classes(tmp_path / "out_tiles", tiles) == np.where(roof, 1, 2)).all()
    assert count_skipped_tiles() == 4
    assert count_skipped_tiles(method="smrf") == 0
    laspy.read(tmp_path / "in" / "tile00.laz").write(tmp_path / "in" / "tile00.laz")
    assert count_skipped_tiles(method="smrf") == 0  # its neighbours took their margins from it
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in", "in.laz", "out.vpc", "out_tiles"]


def test_a_corrupt_tile_is_named_and_the_others_finish(tmp_path):
    split_into_tiles(write_las(tmp_path / "in.laz", generate_house_scene()[0]), tmp_path / "in")
    corrupt_path = tmp_path / "in" / "tile02.laz"
    corrupt_path.write_bytes(corrupt_path.read_bytes()[:-500])
    with pytest.raises(api.SemsegError, match=r"1 tiles failed.*tile02\.laz is truncated"):
        api.classify_ground(tmp_path / "in", tmp_path / "out.vpc")
    assert sorted(path.stem for path in tmp_path.glob("out_tiles/*.laz")) == ["tile00", "tile01", "tile03"]


def test_tiles_in_two_coordinate_systems_are_refused(tmp_path):
    for name, crs in (("a", 32631), ("b", 2154)):
        write_las(tmp_path / "in" / f"{name}.laz", generate_house_scene(50)[0], crs=crs)
    with pytest.raises(api.SemsegError, match="Process each CRS separately"):
        api.classify_ground(tmp_path / "in", tmp_path / "out.vpc")
