"""`.semseg-*` directories, and the removal of those whose process was killed.

A process locks the owner file of each of its directories, and updates that file's modification time as a heartbeat.
On the same machine, a free lock proves that the process has ended. Network storage may not share locks between
machines, so the directory of another machine also needs an expired heartbeat.
"""

from __future__ import annotations

import os
import platform
import re
import secrets
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

OWNER_FILE_NAME = ".owner"
HEARTBEAT_EXPIRY_SECONDS = 24 * 3600
_HEARTBEAT_INTERVAL_SECONDS = 60
_NAME_PATTERN = re.compile(r"\.semseg-([0-9a-f]{16}|[a-z0-9_]{8})")  # the short form is that of version 0.3
_BOOT_ID_PATH = Path("/proc/sys/kernel/random/boot_id")
_active_names: set[str] = set()  # on NFS, a process can acquire its own lock again


@contextmanager
def create_locked_directory(parent: Path) -> Iterator[Path]:
    """Yield a new directory in `parent`, which must exist, and remove it afterwards."""
    directory = parent / f".semseg-{secrets.token_hex(8)}"
    # On Windows, mode 0o700 sets an owner-only ACL, which a file keeps when it is moved out.
    is_private = sys.platform != "win32" and parent == Path(tempfile.gettempdir())
    directory.mkdir(0o700 if is_private else 0o777)
    _active_names.add(directory.name)
    finished = threading.Event()
    try:
        with (directory / OWNER_FILE_NAME).open("wb", buffering=0) as owner_file:
            with suppress(OSError):  # without lock support the file stays empty, and only the heartbeat counts
                _acquire_lock(owner_file)
                owner_file.write(_get_machine_id())
            threading.Thread(target=_send_heartbeats, args=(directory, finished), daemon=True).start()
            yield directory
    finally:
        finished.set()
        shutil.rmtree(directory, ignore_errors=True)
        _active_names.discard(directory.name)


def remove_stale_directories(parent: Path) -> None:
    """Remove the temporary directories in `parent` whose process has ended."""
    with suppress(OSError):
        for name in filter(_NAME_PATTERN.fullmatch, os.listdir(parent)):
            with suppress(OSError):  # locked, removed by its owner, or another user's
                if name not in _active_names and _is_stale(parent / name):
                    shutil.rmtree(parent / name, ignore_errors=True)


def _is_stale(directory: Path) -> bool:
    """Raises `OSError` if a process holds the lock."""
    owner_path = directory / OWNER_FILE_NAME
    if owner_path.exists() and owner_path.stat().st_size:
        with owner_path.open("r+b") as owner_file:
            _acquire_lock(owner_file)
            if owner_file.read() == _get_machine_id():
                return True
    last_modified = max(path.stat().st_mtime for path in (directory, *directory.iterdir()))
    return time.time() - last_modified > HEARTBEAT_EXPIRY_SECONDS


def _acquire_lock(file: BinaryIO) -> None:
    """Lock `file` until it is closed or the process ends. Raises `OSError` instead of blocking."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _get_machine_id() -> bytes:
    """The boot ID distinguishes cloned Linux machines that have the same host name."""
    return platform.node().encode() + b" " + (_BOOT_ID_PATH.read_bytes() if _BOOT_ID_PATH.exists() else b"")


def _send_heartbeats(directory: Path, finished: threading.Event) -> None:
    while not finished.wait(_HEARTBEAT_INTERVAL_SECONDS):
        with suppress(OSError):
            os.utime(directory / OWNER_FILE_NAME)
