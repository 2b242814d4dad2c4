"""The available memory, and the settings of the allocator and the garbage collector."""

from __future__ import annotations

import ctypes
import gc
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_CGROUP_LIST, _CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_MMAP_THRESHOLD_BYTES = 32 << 20  # larger arrays would fragment the heap and raise peak memory


def get_memory_limit() -> int:
    """Return the bytes of physical memory, or the limit of a Linux container or batch job if that is lower."""
    if sys.platform == "win32":
        kilobytes = ctypes.c_ulonglong()  # stays 0 if the firmware does not report it
        ctypes.windll.kernel32.GetPhysicallyInstalledSystemMemory(ctypes.byref(kilobytes))
        return kilobytes.value * 1024
    return min([os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), *_read_cgroup_limits()])


def _read_cgroup_limits() -> Iterator[int]:
    """Yield the limits of this process's control groups and of their ancestors, in versions 2 and 1 of cgroup."""
    for line in _CGROUP_LIST.read_text().splitlines() if _CGROUP_LIST.exists() else ():
        _, controllers, group = line.split(":", 2)
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        for directory in (Path(group), *Path(group).parents):
            with suppress(OSError, ValueError):  # absent, or "max"
                yield int((_CGROUP_ROOT / controllers / directory.relative_to("/") / name).read_text())


def configure_allocator() -> None:
    """Configure the allocator and garbage collector of a dedicated process. Call it before starting any thread."""
    gc.set_threshold(100_000)  # avoids 0.3 s of collections while importing numba and torch
    if _GLIBC:
        # Use one arena that reuses freed memory. By default every large array gets a new, zeroed mapping.
        for option, value in ((_M_ARENA_MAX, 1), (_M_MMAP_THRESHOLD, _MMAP_THRESHOLD_BYTES), (_M_TRIM_THRESHOLD, -1)):
            _GLIBC.mallopt(option, value)


def release_freed_memory() -> None:
    """Release freed memory to the OS. glibc retains it, so the peaks of successive stages would accumulate."""
    gc.collect(0)
    if _GLIBC:
        _GLIBC.malloc_trim(0)
