"""Fixtures for the tests under PyQt6. They cover the modules that import nothing of QGIS but `qgis.PyQt`."""

import sys

import pytest
from PyQt6.QtCore import QSettings
from PyQt6.QtWidgets import QApplication


@pytest.fixture(scope="session", autouse=True)
def application(tmp_path_factory):
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path_factory.mktemp("settings")))
    return QApplication(["semseg"])


@pytest.fixture(autouse=True)
def fail_on_slot_errors(application, monkeypatch):
    """An exception in a slot or an event handler reaches only `sys.excepthook`."""
    exceptions = []
    monkeypatch.setattr(sys, "excepthook", lambda exception_type, error, trace: exceptions.append(error))
    yield
    application.processEvents()
    if exceptions:
        raise exceptions[0]
