"""The results dock: a run selector, and a tab for each plot."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from qgis.core import QgsApplication
from qgis.gui import QgsDockWidget
from qgis.PyQt.QtCore import QSignalBlocker, QSize, Qt
from qgis.PyQt.QtGui import QShowEvent
from qgis.PyQt.QtWidgets import (
    QComboBox,
    QFileDialog,
    QLabel,
    QMenu,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QTextBrowser,
    QToolBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ..core.errors import SemsegError
from ..runtime.translation import tr
from .add_class.page import AddClassPage
from .background_tasks import show_error
from .error_map import ErrorMap
from .model_card_view import format_model_card
from .model_picker import get_recent_models, list_bundled_models
from .plots import charts
from .plots.canvas import SERIES_COLOURS, PlotCanvas
from .plots.confusion import draw_confusion
from .runs import RunHistory, RunRecord

TABS = ("training", "confusion", "classes", "features", "model", "compare", "add-class")


class ResultsDock(QgsDockWidget):
    def __init__(self, runs: RunHistory) -> None:
        super().__init__("Semseg")
        self.setObjectName("SemsegDock")
        self.runs = runs
        self.error_map = ErrorMap(self)
        self.run_selector = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.run_selector.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.run_selector.setPlaceholderText(tr("No runs yet"))
        self.tabs = QTabBar(documentMode=True, expanding=False)
        labels = tr("Training"), tr("Confusion"), tr("Classes"), tr("Features"), tr("Model"), tr("Compare")
        for label in (*labels, tr("Add class")):
            self.tabs.addTab(label)
        self.canvas, self.card = PlotCanvas(), QTextBrowser(openLinks=False)
        self.notice = QLabel(wordWrap=True, alignment=Qt.AlignmentFlag.AlignCenter, margin=24)
        self.hint = QLabel(wordWrap=True, margin=4)
        self.pages = QStackedWidget()
        self.add_class_page = AddClassPage()
        for page in (self.notice, self.canvas, self.card, self.add_class_page):
            self.pages.addWidget(page)
        self._tool_bar = self._create_tool_bar()
        self.setWidget(_ContentWidget(self._tool_bar, self.tabs, self.pages, self.hint))
        for run in runs.records:
            self._add_run(run)
        runs.added.connect(self._add_run)
        runs.changed.connect(self._update_run)
        for signal in (self.run_selector.currentIndexChanged, self.tabs.currentChanged):
            signal.connect(self.refresh)

    @property
    def run(self) -> RunRecord | None:
        return self.runs.records[self.run_selector.currentIndex()] if self.run_selector.currentIndex() >= 0 else None

    @property
    def tab(self) -> str:
        return TABS[self.tabs.currentIndex()]

    def show_tab(self, name: str) -> None:
        self.tabs.setCurrentIndex(TABS.index(name))

    def open_file(self, path: Path) -> None:
        try:
            run = self.runs.open_file(path)
        except SemsegError as error:
            show_error(error)
        else:
            self.show_tab("model" if run.card else "confusion")

    def export_png(self, path: Path) -> None:
        """Write the current page as a PNG file."""
        if not self.pages.currentWidget().grab().save(str(path), "PNG"):
            show_error(SemsegError("Cannot write the image {path}.", path=path))

    def stop(self) -> None:
        """Cancel the background tasks."""
        self.error_map.task_runner.cancel()
        self.add_class_page.stop()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def refresh(self, *_: object) -> None:
        if not self.isVisible():
            return
        self.hint.hide()
        self._tool_bar.setEnabled(self.tab != "add-class")
        if self.tab == "add-class":
            self.pages.setCurrentWidget(self.add_class_page)
            return
        content = self._get_content(self.run)
        if self.run and self.run.score_scope and self.tab in ("confusion", "classes", "training"):
            self.hint.setText(self.run.score_scope)
            self.hint.show()
        if isinstance(content, str):
            self.notice.setText(content)
            self.pages.setCurrentWidget(self.notice)
        elif content is self.card:
            self.pages.setCurrentWidget(self.card)
        else:
            self.canvas.set_draw_function(content)
            self.pages.setCurrentWidget(self.canvas)
        self._export_action.setEnabled(not isinstance(content, str))
        self._remove_action.setEnabled(self.run is not None)

    def _get_content(self, run: RunRecord | None) -> Callable[[PlotCanvas], None] | QTextBrowser | str:
        """Return the draw function or widget of the current tab, or a placeholder text."""
        if self.tab == "compare":
            scored_runs = [candidate for candidate in self.runs.records if candidate.scores][-len(SERIES_COLOURS) :]
            if scored_runs:
                return partial(charts.draw_comparison, runs=scored_runs)
        elif self.tab == "training":
            if run and run.epochs:
                return partial(charts.draw_training, run=run)
            return tr("Loss and mean IoU appear here while a network trains.")
        elif self.tab == "features":
            if run and run.importances:
                return partial(charts.draw_importances, run=run)
            return tr("Train or open a random forest to see its feature importances.")
        elif self.tab == "model":
            if run and run.card:
                self.card.setHtml(format_model_card(run, run.card))
                return self.card
            return tr("Train or open a model to see its card.")
        elif run and run.scores:
            if self.tab == "classes":
                return partial(charts.draw_scores, run=run)
            self.hint.setText(
                tr("Click an orange cell to see those points on the map.")
                if run.cloud
                else tr("To see errors on the map, run Evaluate.")
            )
            self.hint.show()
            return partial(
                draw_confusion, run=run, clicked=partial(self.error_map.show_errors, run) if run.cloud else None
            )
        return tr("Accuracy metrics appear here after Evaluate or training.")

    def _add_run(self, run: RunRecord) -> None:
        with QSignalBlocker(self.run_selector), QSignalBlocker(self.tabs):  # avoids redundant redraws
            self.run_selector.addItem(run.title)
            self.run_selector.setCurrentIndex(self.run_selector.count() - 1)
            if self.tab not in ("compare", "add-class"):
                self.show_tab("training" if run.epochs else "confusion")
        self.refresh()

    def _update_run(self, run: RunRecord) -> None:
        if run is self.run or self.tab == "compare":
            self.refresh()

    def remove_run(self) -> None:
        index = self.run_selector.currentIndex()
        self.run_selector.setCurrentIndex(-1)
        del self.runs.records[index]
        self.run_selector.removeItem(index)
        self.run_selector.setCurrentIndex(self.run_selector.count() - 1)
        self.refresh()

    def _create_tool_bar(self) -> QToolBar:
        tool_bar, icon = QToolBar(iconSize=QSize(18, 18)), QgsApplication.getThemeIcon
        tool_bar.addWidget(self.run_selector)
        open_button = QToolButton(
            icon=icon("/mActionFileOpen.svg"), toolTip=tr("Open a model, or the JSON file of Evaluate")
        )
        open_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._file_menu = QMenu(open_button)
        self._file_menu.aboutToShow.connect(self._list_files)
        open_button.setMenu(self._file_menu)
        tool_bar.addWidget(open_button)
        self._remove_action = tool_bar.addAction(
            icon("/mActionDeleteSelected.svg"), tr("Remove from the list"), self.remove_run
        )
        self._export_action = tool_bar.addAction(
            icon("/mActionSaveMapAsImage.svg"), tr("Export as PNG"), self._show_export_dialog
        )
        return tool_bar

    def _list_files(self) -> None:
        self._file_menu.clear()
        for path in (*get_recent_models(), *list_bundled_models()):
            self._file_menu.addAction(path.stem.replace("&", "&&"), partial(self.open_file, path))
        self._file_menu.addSeparator()
        self._file_menu.addAction(tr("Browse…"), self._show_open_dialog)

    def _show_open_dialog(self) -> None:
        title = tr("Open a model, or the JSON file of Evaluate")
        for path in QFileDialog.getOpenFileNames(self, title, "", "*.safetensors *.json")[0]:
            self.open_file(Path(path))

    def _show_export_dialog(self) -> None:
        path = QFileDialog.getSaveFileName(self, tr("Export as PNG"), f"{self.tab}.png", "PNG (*.png)")[0]
        if path:
            self.export_png(Path(path if path.lower().endswith(".png") else f"{path}.png"))


class _ContentWidget(QWidget):
    def __init__(self, *rows: QWidget) -> None:
        super().__init__()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for row in rows:
            layout.addWidget(row, int(isinstance(row, QStackedWidget)))

    def sizeHint(self) -> QSize:
        return QSize(520, 480)
