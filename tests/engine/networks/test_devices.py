"""Device selection, and the errors and limits of devices that these tests do not have."""

import platform
import sys

import numpy as np
import pytest
import torch
from torch.nn.utils import clip_grad

from semseg_plugin import api
from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.networks.architectures.sparse_unet import SparseUNet
from semseg_plugin.engine.networks.devices import select_device
from semseg_plugin.engine.networks.hardware import is_out_of_memory
from semseg_plugin.engine.training import trainer
from tests.clouds import generate_house_scene, write_las


def fail_to_allocate(*_):
    raise RuntimeError("MPS backend out of memory")


@pytest.fixture
def labelled_path(tmp_path):
    xyz, is_roof = generate_house_scene(600, 24)
    return write_las(tmp_path / "in.laz", xyz, classification=np.where(is_roof, 6, 2))


@pytest.mark.parametrize(
    ("machine", "can_allocate", "expected"), [("arm64", True, "mps"), ("arm64", False, "cpu"), ("x86_64", True, "cpu")]
)
def test_only_apple_silicon_that_can_allocate_selects_mps(monkeypatch, machine, can_allocate, expected):
    with monkeypatch.context() as patch:
        patch.setattr(torch, "ones", lambda *_, **__: torch.zeros(1) if can_allocate else fail_to_allocate())
        patch.setattr(torch.backends.cuda, "is_built", lambda: False)
        patch.setattr(torch.backends.mps, "is_available", lambda: True)
        patch.setattr(platform, "machine", lambda: machine)
        patch.setattr(sys, "platform", "darwin")
        device = select_device("auto", Progress())
    assert device.type == expected


@pytest.mark.skipif(sys.platform == "win32", reason="Wine 8 crashes after the failed allocation")
def test_a_failed_allocation_of_this_platform_is_recognised():
    with pytest.raises(RuntimeError) as raised:
        torch.empty(2**56)
    assert is_out_of_memory(raised.value)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("CUDA error: out of memory", True),
        ("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`", True),
        ("cuDNN error: CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED", True),
        ("DefaultCPUAllocator: not enough memory: you tried to allocate 4503599627370496 bytes.", True),
        ("Invalid buffer size: 19.38 GiB", True),
        ("CUDA error: an illegal memory access was encountered", False),
    ],
)
def test_the_allocation_errors_of_other_platforms_are_recognised(message, expected):
    assert is_out_of_memory(RuntimeError(message)) == expected


def test_training_out_of_memory_is_a_user_error(labelled_path, monkeypatch):
    monkeypatch.setattr(SparseUNet, "forward", fail_to_allocate)
    with pytest.raises(api.SemsegError, match="Training ran out of memory on CPU"):
        api.train_network(labelled_path, output=labelled_path.with_suffix(".safetensors"), epochs=1, device="cpu")


def test_training_needs_no_foreach_kernels(labelled_path, monkeypatch):
    """torch has none for MPS."""
    monkeypatch.setattr(clip_grad, "_device_has_foreach_support", lambda _: False)
    monkeypatch.setattr(clip_grad, "_has_foreach_support", lambda *_, **__: False)
    monkeypatch.setattr(trainer, "_EPOCH_STEP_RANGE", (1, 1))
    api.train_network(labelled_path, output=(path := labelled_path.with_suffix(".safetensors")), epochs=1)
    assert path.is_file()
