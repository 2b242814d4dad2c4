"""The check of which GeoPackages may be replaced."""

import sqlite3
from contextlib import closing

import pytest

from semseg_plugin.core.errors import SemsegError
from semseg_plugin.core.geopackage_check import check_geopackage_replaceable


def test_a_locked_database_is_not_replaceable(tmp_path):
    (tmp_path / "text.gpkg").write_text("no database" * 20)
    check_geopackage_replaceable(tmp_path / "text.gpkg")
    with closing(sqlite3.connect(tmp_path / "user.gpkg")) as connection:
        connection.execute("CREATE TABLE other (value)")
        check_geopackage_replaceable(tmp_path / "user.gpkg")
        connection.execute("BEGIN EXCLUSIVE")
        with pytest.raises(SemsegError, match="locked"):
            check_geopackage_replaceable(tmp_path / "user.gpkg")
