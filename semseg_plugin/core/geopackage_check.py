"""Refusal to replace a GeoPackage that holds the user's own data."""

from __future__ import annotations

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from .errors import SemsegError

LAYER_DESCRIPTION_PREFIX = "Semseg. "
"""The description of every layer that a tool writes starts with it."""
_NOT_GEOPACKAGE_ERRORS = ("file is not a database", "no such table")


def check_geopackage_replaceable(path: Path) -> None:
    """Raise `SemsegError` if `path` has a write-ahead log, or a layer that no tool wrote."""
    log_path = Path(f"{path}-wal")
    if os.path.isfile(log_path) and log_path.stat().st_size:  # SQLite would apply that log to the new file
        raise SemsegError("{path} is being edited. Close it, or choose another name.", path=path)
    if not os.path.isfile(path):
        return
    try:
        with closing(sqlite3.connect(path, timeout=1)) as connection:
            rows = connection.execute("SELECT table_name, coalesce(description, '') FROM gpkg_contents").fetchall()
    except sqlite3.DatabaseError as error:
        if str(error).startswith(_NOT_GEOPACKAGE_ERRORS):  # `sqlite_errorcode` requires Python 3.11
            return
        raise SemsegError(
            "{path} cannot be checked for other layers: {cause}. Close it, or choose another name.",
            path=path,
            cause=error,
        ) from error
    names = [name for name, text in rows if not text.startswith(LAYER_DESCRIPTION_PREFIX) and name != "layer_styles"]
    if names:
        raise SemsegError(
            "{path} has other layers, which would be lost: {names}. Choose another name.",
            path=path,
            names=", ".join(names),
        )
