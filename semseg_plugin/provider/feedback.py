"""Forwards the events of a run to Processing's feedback."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from qgis.core import QgsProcessingException, QgsProcessingFeedback

from ..core.errors import Cancelled, SemsegError
from ..core.messages import Message
from ..core.progress import Listener
from ..runtime.diagnostics import record_error
from ..runtime.translation import tr, translate


class FeedbackListener(Listener):
    def __init__(self, feedback: QgsProcessingFeedback, on_measurement: Callable[[str, dict[str, Any]], None]) -> None:
        self._feedback = feedback
        self._on_measurement = on_measurement
        self._fraction = 0.0
        self._start, self._end = 0.0, 1.0

    def begin_phase(self, end_fraction: float) -> None:
        """Map the next worker's progress to the range from the current fraction to `end_fraction`."""
        self._start, self._end = self._fraction, end_fraction

    def advanced(self, fraction: float) -> None:
        self._fraction = max(self._start + fraction * (self._end - self._start), self._fraction)
        self._feedback.setProgress(100 * self._fraction)

    def staged(self, message: Message) -> None:
        self._feedback.setProgressText(message.render(translate))

    def logged(self, message: Message, warning: bool) -> None:
        (self._feedback.pushWarning if warning else self._feedback.pushInfo)(message.render(translate))

    def measured(self, kind: str, values: dict[str, Any]) -> None:
        self._on_measurement(kind, values)

    def is_cancelled(self) -> bool:
        return self._feedback.isCanceled()


@contextmanager
def translate_processing_errors() -> Iterator[None]:
    """Convert errors to `QgsProcessingException`, the only exception that Processing shows without a traceback."""
    try:
        yield
    except SemsegError as error:
        record_error(error.message)
        raise QgsProcessingException(error.message.render(translate).strip()) from None
    except Cancelled:
        raise QgsProcessingException(tr("Cancelled. No unfinished file was kept.")) from None
    except Exception:
        record_error(Message("{trace}", trace=traceback.format_exc()))
        raise
