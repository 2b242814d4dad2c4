"""What can be known about the hardware without torch, whose import takes seconds."""

from __future__ import annotations

import ctypes
import platform
import re
import shutil
import sys

# Most allocation failures are a plain RuntimeError.
_OUT_OF_MEMORY_PATTERN = re.compile(
    "out of memory"  # the CUDA runtime and the MPS allocator
    "|can't allocate memory|not enough memory|std::bad_alloc|bad allocation"  # the CPU, on POSIX and on Windows
    "|ALLOC(ATION)?_FAILED"  # cuBLAS and cuDNN
    "|Invalid buffer size|Insufficient Memory"  # Metal: one tensor over the buffer limit, and a command buffer
)


def has_nvidia_driver() -> bool:
    if shutil.which("nvidia-smi"):
        return True
    try:  # a container may have the driver's library without its programs
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True


def is_apple_silicon() -> bool:
    return sys.platform == "darwin" and platform.machine() == "arm64"


def is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or bool(_OUT_OF_MEMORY_PATTERN.search(str(error)))
