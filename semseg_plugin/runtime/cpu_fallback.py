"""The self-test's decision that networks run on the CPU. It applies to one interpreter, until its next self-test."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from qgis.core import QgsSettings

from ..core.messages import Message
from ..core.progress import Listener, Progress
from ..tools.declaration import Tool

_SETTING = "semseg/cpu_fallback"


def save_fallback_reason(python: Path, reason: Message | None) -> None:
    reasons = {path: entry for path, entry in _read_reasons().items() if path != str(python) and Path(path).exists()}
    if reason:
        reasons[str(python)] = reason
    QgsSettings().setValue(_SETTING, json.dumps(reasons, default=Message.to_json))


def get_fallback_reason(python: Path) -> Message | None:
    entry = _read_reasons().get(str(python))
    return Message.from_json(entry) if entry else None


def apply_cpu_fallback(tool: Tool, values: Mapping[str, Any], python: Path, listener: Listener) -> Mapping[str, Any]:
    """Return `values` with an automatic `device` replaced by "cpu", if the self-test rejected the GPU."""
    device = next((parameter for parameter in tool.parameters if parameter.name == "device"), None)
    reason = get_fallback_reason(python)
    if not (device and reason and device.parse(values.get("device") or device.default) == "auto"):
        return values
    Progress(listener).info("Networks run on the CPU. {reason} Run Set up to test the GPU again.", reason=reason)
    return {**values, "device": "cpu"}


def _read_reasons() -> dict[str, Any]:
    return json.loads(QgsSettings().value(_SETTING) or "{}")
