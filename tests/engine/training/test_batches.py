"""Loading training batches in worker processes."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import semseg_plugin
from semseg_plugin import api
from semseg_plugin.engine.training import trainer
from semseg_plugin.engine.training.batches import get_worker_count
from tests.clouds import generate_house_scene, write_las

# A user's script: it has no `__main__` guard, and the plugin is not on the path of its child processes.
SCRIPT = """
import multiprocessing, os, signal, sys
from pathlib import Path

print("started", flush=True)
sys.path.insert(0, sys.argv[1])
from semseg_plugin import api
sys.path.pop(0)
from semseg_plugin.engine.training import network, trainer

class Listener(api.Listener):
    def measured(self, kind, values):
        for child in multiprocessing.active_children() if kind == "training_started" else ():
            print("worker")
            if os.name == "posix":
                os.kill(child.pid, signal.SIGINT)
                os.kill(child.pid, signal.SIGTERM)

trainer._EPOCH_STEP_RANGE = (4, 4)
for count in (0, 1):
    network.get_worker_count = trainer.get_worker_count = lambda device: count
    api.train_network("in.laz", output=f"{count}.safetensors", epochs=1, listener=Listener())
print(multiprocessing.active_children(), sorted({"triton", "torch._dynamo"} & set(sys.modules)))
"""


def test_spawned_worker_survives_signals_and_gives_identical_weights(tmp_path):
    xyz, roof = generate_house_scene(600, 24)
    write_las(tmp_path / "in.laz", xyz, classification=np.where(roof, 6, 2))
    (tmp_path / "script.py").write_text(SCRIPT)
    result = subprocess.run(
        [sys.executable, "script.py", Path(semseg_plugin.__file__).resolve().parents[1]],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": ""},
        capture_output=True,
        text=True,
    )
    assert result.stdout.splitlines() == ["started", "worker", "[] []"], result.stderr
    assert "nanobind" not in result.stderr and "Traceback" not in result.stderr
    torch.testing.assert_close(*(load_file(tmp_path / f"{count}.safetensors") for count in (0, 1)), rtol=0, atol=0)


@pytest.mark.parametrize(
    ("device", "thread_count", "executable", "expected"),
    [
        ("cpu", 64, "python", 0),
        ("cuda", 2, "python", 0),
        ("mps", 4, "python3", 1),
        ("cuda", 64, "Python.exe", 2),
        ("cuda", 64, "qgis-bin.exe", 0),
    ],
)
def test_workers_need_an_accelerator_and_spare_cores(device, thread_count, executable, expected, monkeypatch):
    monkeypatch.setenv("SEMSEG_THREADS", str(thread_count))
    monkeypatch.setattr(sys, "executable", executable)
    assert get_worker_count(torch.device(device)) == expected


@pytest.mark.parametrize("architecture", ["sparse-unet", "pointnet"])
def test_batch_size_sets_the_number_of_crops(architecture, tmp_path, monkeypatch):
    xyz, roof = generate_house_scene(600, 24)
    source, crop_counts = write_las(tmp_path / "in.laz", xyz, classification=np.where(roof, 6, 2)), []
    train_step = trainer.Trainer._train_step
    monkeypatch.setattr(trainer, "_EPOCH_STEP_RANGE", (2, 2))

    def record_step(self, batch):
        crop_counts.append(len(batch.sizes))
        return train_step(self, batch)

    monkeypatch.setattr(trainer.Trainer, "_train_step", record_step)
    api.train_network(source, output=tmp_path / "model.safetensors", architecture=architecture, epochs=1, batch_size=11)
    assert crop_counts == [11, 11]
