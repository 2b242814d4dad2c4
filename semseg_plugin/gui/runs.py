"""The run history of the dock: this session's runs, and models and evaluations opened from files."""

from __future__ import annotations

import itertools
import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from qgis.PyQt.QtCore import QObject, pyqtSignal

from ..core.errors import SemsegError
from ..core.model_card import ModelCard, read_model_card
from ..core.score_scope import describe_score_scope
from ..runtime.job_signals import JobSignals, ToolJob
from ..runtime.translation import tr, translate
from ..tools.declaration import Results
from ..tools.parameters import ModelOutput
from .model_picker import add_recent_model

_OVERALL_METRICS = ("mean_iou", "overall_accuracy", "kappa")
_CLASS_METRICS = ("iou", "precision", "recall", "f1")


@dataclass(eq=False)
class RunRecord:
    """`epochs` and `scores` are as the engine reports them. `subject` names the model or the cloud.

    `cloud` is the one that Evaluate scored, as `Tool.run` takes it. Training validates on a sample, and has none.
    """

    number: int
    action: str
    subject: str
    job: ToolJob | None = None
    cloud: dict[str, str] | None = None
    epochs: list[dict[str, Any]] = field(default_factory=list)
    scores: dict[str, Any] = field(default_factory=dict)
    importances: dict[str, float] = field(default_factory=dict)
    card: ModelCard | None = None
    score_scope: str = ""

    @property
    def title(self) -> str:
        return f"{self.number}. {self.action}: {self.subject}"

    def read_model(self, path: Path) -> None:
        self.card = read_model_card(path)
        validation = self.card.validation
        self.scores = _validate_scores(validation) if "confusion" in validation else {}
        self.score_scope = describe_score_scope(validation).render(translate)
        self.epochs = [
            {"epoch": int(row["epoch"]), "loss": float(row["loss"]), "mean_iou": float(row["mean_iou"])}
            for row in validation.get("history", ())
        ]
        self.importances = {name: float(value) for name, value in self.card.settings.get("importances", {}).items()}


class RunHistory(QObject):
    added = pyqtSignal(RunRecord)
    changed = pyqtSignal(RunRecord)

    def __init__(self, job_signals: JobSignals, parent: QObject) -> None:
        super().__init__(parent)
        self.records: list[RunRecord] = []
        self._run_numbers = itertools.count(1)
        self._pending_clouds: WeakKeyDictionary[ToolJob, list[dict[str, str]]] = WeakKeyDictionary()
        job_signals.measured.connect(self._handle_measurement)
        job_signals.finished.connect(self._handle_job_finished)

    def open_file(self, path: Path) -> RunRecord:
        """Add a model, or the JSON file of Evaluate."""
        is_model = path.suffix.lower() != ".json"
        run = RunRecord(0, tr("Model") if is_model else tr("Evaluate"), path.stem)
        try:
            if is_model:
                run.read_model(path)
            else:
                run.scores = _validate_scores(json.loads(path.read_bytes()))
        except (OSError, ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise SemsegError("{path} is not a valid model or JSON file of Evaluate.", path=path) from error
        self._add_run(run)
        return run

    def _add_run(self, run: RunRecord) -> None:
        run.number = next(self._run_numbers)
        self.records.append(run)
        self.added.emit(run)

    def _handle_measurement(self, job: ToolJob, kind: str, values: dict[str, Any]) -> None:
        if kind not in ("epoch", "scores", "importances"):
            return
        if job.tool.name == "evaluate":
            # Evaluate reports the additional predictions first. Each becomes a run.
            clouds = self._pending_clouds.setdefault(job, [*job.values.get("others", ()), *job.values["input"]])
            self._add_run(RunRecord(0, translate(job.tool.title), values["name"], job, clouds.pop(0), scores=values))
            return
        existing_run = self._find_run(job)
        model = next(iter(job.get_output_paths(ModelOutput).values()), "")
        run = existing_run or RunRecord(0, translate(job.tool.title), Path(model).stem, job)
        if kind == "epoch":
            run.epochs.append(values)
        elif kind == "scores":
            run.scores = values
        else:
            run.importances = dict(zip(values["names"], values["values"]))
        self.changed.emit(run) if existing_run else self._add_run(run)

    def _handle_job_finished(self, job: ToolJob, results: Results) -> None:
        run = self._find_run(job)
        for name in job.get_output_paths(ModelOutput):
            add_recent_model(Path(results[name]))
            if run:
                with suppress(SemsegError):  # a script may have moved the file by now
                    run.read_model(Path(results[name]))
                self.changed.emit(run)

    def _find_run(self, job: ToolJob) -> RunRecord | None:
        return next((run for run in self.records if run.job is job), None)


def _validate_scores(values: dict[str, Any]) -> dict[str, Any]:
    """Validate and normalise scores read from an untrusted file."""
    codes, names = list(map(int, values["codes"])), list(map(str, values["names"]))
    confusion = [list(map(int, row)) for row in values["confusion"]]
    if not 0 < len(codes) <= 256 or {len(names), len(confusion), *map(len, confusion)} != {len(codes)}:
        raise ValueError("the confusion matrix does not match the class count")
    if min(map(min, confusion)) < 0 or not values["per_class"]:
        raise ValueError("negative counts or no classes")
    per_class = [
        {"code": int(row["code"]), "name": str(row["name"]), **{key: float(row[key]) for key in _CLASS_METRICS}}
        for row in values["per_class"]
    ]
    overall = {key: float(values[key]) for key in _OVERALL_METRICS}
    return {**overall, "codes": codes, "names": names, "confusion": confusion, "per_class": per_class}
