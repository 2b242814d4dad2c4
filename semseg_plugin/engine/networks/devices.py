"""Device selection and mixed precision."""

from __future__ import annotations

import torch

from ...core.errors import SemsegError
from ...core.progress import Progress
from ..geometry.parallel import get_thread_count
from .hardware import has_nvidia_driver, is_apple_silicon


def select_device(requested: str, progress: Progress) -> torch.device:
    """Return the device for `requested`, which is "auto", "cuda", "apple" or "cpu"."""
    torch.set_num_threads(get_thread_count())
    if requested in ("auto", "cuda"):
        cuda_error = _find_cuda_error()
        if cuda_error is None:
            return torch.device("cuda")
        if requested == "cuda":
            raise SemsegError("CUDA cannot be used: {cause}", cause=cuda_error)
        if has_nvidia_driver():
            progress.warn("An NVIDIA GPU is present but unused: {cause}", cause=cuda_error)
    if requested in ("auto", "apple"):
        # torch also reports MPS on an Intel Mac, whose GPU lacks many operators, and in a VM that cannot allocate.
        if is_apple_silicon() and torch.backends.mps.is_available() and _find_kernel_error("mps") is None:
            return torch.device("mps")
        if requested == "apple":
            raise SemsegError("There is no Apple GPU that this torch can use.")
        if is_apple_silicon():
            progress.warn("The Apple GPU is unused: torch needs a newer macOS, or this is a virtual machine.")
    return torch.device("cpu")


def _find_cuda_error() -> SemsegError | None:
    if not torch.backends.cuda.is_built():
        return SemsegError("this torch was built without CUDA. Run Set up to install one with it.")
    return _find_kernel_error("cuda")


def _find_kernel_error(device_type: str) -> SemsegError | None:
    try:
        torch.ones(1, device=device_type).add_(1).item()  # also fails if the build has no kernels for this GPU
    except RuntimeError as error:
        return SemsegError("{cause}", cause=str(error).splitlines()[0])
    return None


def get_device_name(device: torch.device) -> str:
    return (
        torch.cuda.get_device_name(device) if device.type == "cuda" else "Apple GPU" if device.type == "mps" else "CPU"
    )


def create_autocast(device: torch.device, enabled: bool = True, training: bool = False) -> torch.autocast:
    """Enable 16-bit arithmetic only on a device with native support, since emulation is slower than float32."""
    if device.type == "cuda":
        # float16 is closer to float32, but gradients need the range of bfloat16.
        is_supported = torch.cuda.get_device_capability(device)[0] >= (8 if training else 7)
        return torch.autocast(
            "cuda", torch.bfloat16 if training and is_supported else torch.float16, enabled and is_supported
        )
    is_supported = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast("cpu", torch.bfloat16, enabled and is_supported)


def get_compute_dtype(device: torch.device) -> torch.dtype:
    """Return the dtype of matrix products under the current autocast state."""
    return torch.get_autocast_dtype(device.type) if torch.is_autocast_enabled(device.type) else torch.float32
