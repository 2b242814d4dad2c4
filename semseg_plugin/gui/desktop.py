"""Registration and removal of the menu, toolbar button and dock."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from qgis import processing
from qgis.core import Qgis, QgsProcessingModelAlgorithm
from qgis.PyQt.QtCore import QObject, Qt, QTimer
from qgis.PyQt.QtGui import QIcon
from qgis.PyQt.QtWidgets import QAction, QApplication, QMenu
from qgis.utils import iface

from ..provider.algorithm_metadata import get_algorithm_id
from ..provider.model_algorithm import build_processing_model
from ..provider.provider import SemsegProvider
from ..provider.ready_models import READY_MODELS, ReadyModel
from ..runtime.diagnostics import collect_diagnostics
from ..runtime.interpreters import has_engine
from ..runtime.job_signals import ToolJob
from ..runtime.resources import get_icon_path
from ..runtime.set_up_tool import SET_UP
from ..runtime.translation import tr, translate
from ..tools import TOOLS
from ..tools.declaration import Results
from . import notifications, wrappers
from .background_tasks import BackgroundTaskRunner
from .edit_watcher import EditWatcher
from .editor.launcher import EditorLauncher
from .label_layer import add_label_layer
from .runs import RunHistory, RunRecord

if TYPE_CHECKING:
    from .dock import ResultsDock

# Without a Python reference, the Python wrapper of a dialog is garbage-collected.
_dialogs: set[QObject] = set()


class DesktopIntegration(QObject):
    """The dock is created on first use, because pyqtgraph is slow to import."""

    def __init__(self, provider: SemsegProvider) -> None:
        super().__init__()
        self.dock: ResultsDock | None = None
        self.runs = RunHistory(provider.job_signals, self)
        self.edit_watcher = EditWatcher(self)
        self._widget_factories = wrappers.register_widget_factories()
        self._diagnostics_runner = BackgroundTaskRunner(self)
        self.editor = EditorLauncher(self)
        self.runs.added.connect(self._notify_plots_available)
        provider.job_signals.finished.connect(self._notify_engine_ready)
        self.menu = QMenu("Semseg", icon=QIcon(get_icon_path()))
        self._editor_action = self._add_action(self.menu, "editor", tr("Edit point cloud"), self.editor.show_dock)
        self._class_action = self._add_action(
            self.menu, "add-class", tr("Add a class from examples"), self.show_add_class_page
        )
        self._dock_action = self._add_action(self.menu, "results", tr("Plots"), self.show_dock)
        self._add_action(self.menu, "label-from-polygons", tr("New label layer"), add_label_layer)
        self._add_tools()
        self.menu.addSeparator()
        self._add_action(self.menu, "set-up", tr("Copy diagnostics"), self.copy_diagnostics)
        iface.pluginMenu().addMenu(self.menu)
        iface.addToolBarIcon(self._editor_action)
        iface.addToolBarIcon(self._class_action)
        iface.addToolBarIcon(self._dock_action)
        self._engine_check_timer = QTimer(self, singleShot=True, interval=200)
        self._engine_check_timer.timeout.connect(self.notify_missing_engine)
        self._engine_check_timer.start()

    def remove(self) -> None:
        self._engine_check_timer.stop()
        self.editor.stop()
        self.edit_watcher.stop()
        self._diagnostics_runner.cancel()
        wrappers.unregister_widget_factories(self._widget_factories)
        notifications.dismiss_all_notifications()
        if self.dock:
            self.dock.stop()
            iface.removeDockWidget(self.dock)
            self.dock.deleteLater()
        iface.removeToolBarIcon(self._editor_action)
        iface.removeToolBarIcon(self._class_action)
        iface.removeToolBarIcon(self._dock_action)
        iface.pluginMenu().removeAction(self.menu.menuAction())
        self.menu.deleteLater()
        self.deleteLater()

    def notify_missing_engine(self) -> None:
        if not has_engine():
            text = tr("The engine is not installed, or is from another version of Semseg.")
            notifications.show_notification(
                text, tr("Set up…"), partial(open_tool_dialog, SET_UP.name), Qgis.MessageLevel.Info
            )

    def copy_diagnostics(self) -> None:
        self._diagnostics_runner.start(tr("Collecting diagnostics"), collect_diagnostics, _copy_to_clipboard)

    def show_dock(self) -> None:
        if self.dock is None:
            try:
                from .dock import ResultsDock
            except ImportError:
                text = tr("The plots need the package pyqtgraph, which Set up installs.")
                notifications.show_notification(
                    text, tr("Set up…"), partial(open_tool_dialog, SET_UP.name), Qgis.MessageLevel.Warning
                )
                return
            self.dock = ResultsDock(self.runs)
            iface.addTabifiedDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.dock, raiseTab=True)
            iface.mainWindow().resizeDocks([self.dock], [self.dock.sizeHint().width()], Qt.Orientation.Horizontal)
        notifications.dismiss_notification()
        self.dock.setUserVisible(True)

    def show_add_class_page(self) -> None:
        self.show_dock()
        if self.dock:
            self.dock.show_tab("add-class")

    def _notify_plots_available(self, run: RunRecord) -> None:
        if not (self.dock and self.dock.isUserVisible()):
            text = tr("Plots from {tool} are available.", tool=run.action)
            notifications.show_notification(text, tr("Show plots"), self.show_dock, Qgis.MessageLevel.Info, 30)

    def _notify_engine_ready(self, job: ToolJob, results: Results) -> None:
        if "has_torch" in results:
            title, open_dialog = tr("Classify tile"), partial(open_tool_dialog, "classify-tile")
            notifications.show_notification(
                tr("The engine is ready."), f"{title}…", open_dialog, Qgis.MessageLevel.Success
            )

    def _add_tools(self) -> None:
        self.menu.addSeparator()
        groups: dict[str, QMenu] = {}
        declarations: list[Any] = [*TOOLS, *READY_MODELS, SET_UP]
        for tool in declarations:
            if tool.group not in groups:
                groups[tool.group] = self.menu.addMenu(translate(tool.group))
            self._add_action(
                groups[tool.group], tool.name, f"{translate(tool.title)}…", partial(open_tool_dialog, tool.name)
            )
        groups[READY_MODELS[0].group].addSeparator()
        designer_menu = groups[READY_MODELS[0].group].addMenu(tr("Open in the model designer"))
        for model in READY_MODELS:
            self._add_action(designer_menu, model.name, translate(model.title), partial(open_in_designer, model))

    def _add_action(self, menu: QMenu, icon: str, text: str, function: Callable[[], object]) -> QAction:
        action = menu.addAction(QIcon(get_icon_path(icon)), text)
        action.triggered.connect(lambda: function())
        return action


def _copy_to_clipboard(diagnostics: str) -> None:
    QApplication.clipboard().setText(diagnostics)
    iface.messageBar().pushSuccess("Semseg", tr("The diagnostics were copied to the clipboard."))


def open_tool_dialog(name: str) -> None:
    dialog = processing.createAlgorithmDialog(get_algorithm_id(name))
    _dialogs.add(dialog)
    dialog.destroyed.connect(partial(_release_dialog, dialog))
    dialog.show()


def _release_dialog(dialog: QObject, *_: object) -> None:
    _dialogs.discard(dialog)


def open_in_designer(ready_model: ReadyModel) -> None:
    from processing.modeler.ModelerDialog import ModelerDialog

    ModelerDialog.create(build_processing_model(ready_model, QgsProcessingModelAlgorithm())).show()
