"""The history record of a LAS file: the processing steps, their hardware, and the counts of unpredicted classes."""

from __future__ import annotations

import json
import os
import platform
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..geometry.parallel import get_thread_count
from .las_layout import LasLayout, VariableLengthRecord

HISTORY_KEY = ("semseg", 1)
HISTORY_DESCRIPTION = "Semseg history (JSON)"
_MAX_STEPS = 12


@dataclass(frozen=True)
class HistoryStep:
    """One run of a tool. `is_prediction` is False if the user assigned the classes.

    If the tool only remaps codes, `class_mapping` maps old codes to new ones.
    """

    tool: str
    settings: dict[str, Any]
    is_prediction: bool = True
    device: str = ""
    start_time: float = field(default_factory=time.time)
    class_mapping: Mapping[int, int] = field(default_factory=dict)


def read_history(layout: LasLayout) -> dict[str, Any]:
    """Return {"steps": [...], "carried": {code: number of points that no step predicted} or None}."""
    try:
        history = json.loads(layout.find_record(HISTORY_KEY) or b"{}")
        carried_counts = (
            {int(code): int(count) for code, count in history["carried"].items()} if "carried" in history else None
        )
        steps = [dict(step) for step in history.get("steps", [])]
        return {"steps": steps, "carried": carried_counts}
    except (ValueError, TypeError, AttributeError):
        return {"steps": [], "carried": None}


def count_carried_points(
    layout: LasLayout, step: HistoryStep, preserved_counts: np.ndarray | None
) -> dict[int, int] | None:
    """Count by class the points that no step predicted. `step` left (256,) int64 `preserved_counts` unchanged."""
    previous_counts = read_history(layout)["carried"]
    if previous_counts and step.class_mapping:
        return dict(
            sum(
                (Counter({step.class_mapping.get(code, code): count}) for code, count in previous_counts.items()),
                Counter(),
            )
        )
    if preserved_counts is None or not step.is_prediction:
        return previous_counts
    counts = {int(code): int(preserved_counts[code]) for code in np.flatnonzero(preserved_counts)}
    return (
        counts
        if previous_counts is None
        else {code: min(counts[code], previous_counts[code]) for code in counts.keys() & previous_counts}
    )


def create_history_record(
    layout: LasLayout, step: HistoryStep, carried_counts: dict[int, int] | None
) -> VariableLengthRecord:
    """Create the history record of `layout` with `step` appended."""
    return VariableLengthRecord.create(
        HISTORY_KEY, serialize_history(read_history(layout)["steps"], step, carried_counts), HISTORY_DESCRIPTION
    )


def serialize_history(
    previous_steps: list[dict[str, Any]], step: HistoryStep, carried_counts: dict[int, int] | None
) -> bytes:
    """Serialize the history as JSON, padded so that its length does not depend on the step's duration."""
    seconds = round(time.time() - step.start_time, 2)
    entry = {
        "tool": step.tool,
        "settings": step.settings,
        "hardware": describe_hardware(step.device),
        "seconds": seconds,
    }
    history = {"steps": [*previous_steps, entry][-_MAX_STEPS:]}
    text = json.dumps(history if carried_counts is None else {**history, "carried": carried_counts}, default=str)
    return (text + " " * (16 - len(str(seconds)))).encode()


def describe_hardware(device: str = "") -> str:
    processor = platform.machine()
    if os.path.exists("/proc/cpuinfo"):
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        processor = next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), processor)
    return ", ".join(filter(None, [device, processor, f"{get_thread_count()} threads"]))
