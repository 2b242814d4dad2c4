"""Loading, unloading, the menu and the message bar."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
import qgis.utils
from qgis.core import Qgis, QgsApplication, QgsProcessingException
from qgis.PyQt.QtWidgets import QAction, QApplication, QDockWidget, QMenu
from qgis.utils import iface

import semseg_plugin
from development.gui_automation import (
    collect_garbage,
    find_notification_button,
    find_open_dialog,
    process_events,
    wait_until,
)
from semseg_plugin.core.errors import SemsegError
from semseg_plugin.provider.feedback import translate_processing_errors

PLUGIN_NAME = "semseg_plugin"


def list_plugin_modules():
    return {name: module for name, module in sys.modules.items() if name.partition(".")[0] == PLUGIN_NAME}


def count_plugin_objects():
    collect_garbage()
    provider = QgsApplication.processingRegistry().providerById("semseg")
    return {
        "algorithms": len(provider.algorithms()) if provider else 0,
        "menus": [action.text() for action in iface.pluginMenu().actions()].count("Semseg"),
        "buttons": [action.text() for action in iface.pluginToolBar().actions()].count("Edit point cloud"),
        "docks": len(iface.mainWindow().findChildren(QDockWidget, "SemsegDock")),
        "editors": len(iface.mainWindow().findChildren(QDockWidget, "SemsegEditorDock")),
    }


def start_plugin():
    assert qgis.utils.loadPlugin(PLUGIN_NAME) and qgis.utils.startPlugin(PLUGIN_NAME)
    return qgis.utils.plugins[PLUGIN_NAME].desktop


def test_unload_removes_and_reload_restores_all_objects(desktop):
    desktop.show_dock()
    desktop.editor.show_dock()
    expected_counts, modules = count_plugin_objects(), list_plugin_modules()
    assert all(expected_counts.values())
    try:
        assert qgis.utils.unloadPlugin(PLUGIN_NAME)
        assert not any(count_plugin_objects().values()) and not list_plugin_modules()
        reloaded_desktop = start_plugin()
        reloaded_desktop.show_dock()
        reloaded_desktop.editor.show_dock()
        assert count_plugin_objects() == expected_counts
    finally:
        # Restore the original modules, which the other tests have imported.
        qgis.utils.unloadPlugin(PLUGIN_NAME)
        sys.modules.update(modules)
        start_plugin()


def test_loading_imports_only_qgis_and_the_standard_library():
    script = (
        "import sys, processing.core.ProcessingConfig, qgis.gui, qgis.utils\n"
        "before = set(sys.modules)\n"
        "import semseg_plugin.plugin, semseg_plugin.gui.desktop\n"
        "print(*{name.partition('.')[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    directories = [str(Path(semseg_plugin.__file__).parents[1]), f"{QgsApplication.pkgDataPath()}/python/plugins"]
    command = [f"{sys.prefix}/bin/python", "-c", f"import sys; sys.path[:0] = {directories}\n{script}"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert PLUGIN_NAME in imported and set(imported) <= {PLUGIN_NAME, "qgis", "PyQt5"}


def test_the_menu_opens_a_tool(desktop):
    actions = [action for menu in desktop.menu.findChildren(QMenu) for action in menu.findChildren(QAction)]
    next(action for action in actions if action.text() == "Classify tile…").trigger()
    assert find_open_dialog().algorithm().id() == "semseg:classifytile"
    find_open_dialog().close()


def test_copy_diagnostics(desktop, set_proxy, monkeypatch):
    monkeypatch.setenv("USERNAME", "jdoe")
    set_proxy(1, User="account7", Password="p@ss word")
    cause = "jdoe and account7 (p@ss word) cannot open https://name:secret@example.org/a.laz?key=abc"
    with pytest.raises(QgsProcessingException), translate_processing_errors():
        raise SemsegError("Cannot write to {path}: {cause}.", path=r"\\server\colleague\tile.laz", cause=cause)
    QApplication.clipboard().clear()
    next(action for action in desktop.menu.actions() if action.text() == "Copy diagnostics").trigger()
    text = wait_until(QApplication.clipboard().text)
    fields = dict(line.split(": ", 1) for line in text.splitlines())
    assert fields["Semseg"] == qgis.utils.pluginMetadata(PLUGIN_NAME, "version") and Qgis.version() in fields["QGIS"]
    assert "laspy 2." in fields["Packages"] and ", torch 2." in fields["Device"]
    assert fields["Proxy"] == "http, with authentication" and "Cannot write to …/tile.laz" in fields["Last error"]
    assert not re.search(f"jdoe|account7|p@ss|secret|key=|colleague|{Path.home()}", text)


def test_the_message_bar_offers_set_up_only_while_the_engine_is_missing(desktop, monkeypatch):
    process_events(300)  # until the check at the plugin's start is over
    desktop.notify_missing_engine()
    assert find_notification_button() is None
    monkeypatch.delenv("SEMSEG_PYTHON", raising=False)
    desktop.notify_missing_engine()
    find_notification_button().click()
    dialog = wait_until(find_open_dialog)
    assert dialog.algorithm().id() == "semseg:setup" and find_notification_button() is None
    dialog.close()
