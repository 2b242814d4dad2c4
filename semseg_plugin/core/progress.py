"""Progress reporting, logging and cancellation of a running tool."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from pathlib import Path
from typing import Any, TypeVar

from .errors import Cancelled
from .messages import Message

Item = TypeVar("Item")


class Listener:
    """Receives the events of a run. The base class ignores them; each interface overrides the methods that it needs."""

    def advanced(self, fraction: float) -> None:
        """Called with the completed `fraction` of the run, from 0 to 1."""

    def staged(self, message: Message) -> None:
        """Called when the stage named by `message` starts."""

    def logged(self, message: Message, warning: bool) -> None:
        """Called for each log message."""

    def measured(self, kind: str, values: dict[str, Any]) -> None:
        """Called with metrics for live plots, such as the loss of an epoch."""

    def created_temporary_path(self, path: Path) -> None:
        """Called with a temporary file or directory that must be removed if the process is killed."""

    def translate(self, template: str) -> str:
        """Translate `template` to the user's language, for reports."""
        return template

    def is_cancelled(self) -> bool:
        return False


class _SilentListener(Listener):
    def __init__(self, parent_listener: Listener) -> None:
        self._parent_listener = parent_listener

    def created_temporary_path(self, path: Path) -> None:
        self._parent_listener.created_temporary_path(path)

    def is_cancelled(self) -> bool:
        return self._parent_listener.is_cancelled()


class Progress:
    """Reports progress to a `Listener`, scaled to the range `start` to `end` of the whole run."""

    def __init__(self, listener: Listener | None = None, start: float = 0.0, end: float = 1.0) -> None:
        self.listener = listener or Listener()
        self._start = start
        self._end = end
        self._logged_messages: set[str] = set()
        self._report_fraction: Callable[[float], None] = self.listener.advanced
        self._is_cancelled: Callable[[], bool] = self.listener.is_cancelled

    def create_subrange(self, start: float, end: float) -> Progress:
        """Return a `Progress` for the fractions `start` to `end` of this range."""
        span = self._end - self._start
        subrange = copy(self)
        subrange._start, subrange._end = self._start + start * span, self._start + end * span
        return subrange

    def create_branch(self, report_fraction: Callable[[float], None], is_aborted: Callable[[], bool]) -> Progress:
        """Return a `Progress` for one of several concurrent tasks, whose fraction goes to `report_fraction`."""
        branch = copy(self)
        branch._start, branch._end, branch._report_fraction = 0.0, 1.0, report_fraction
        branch._is_cancelled = lambda: is_aborted() or self._is_cancelled()
        return branch

    def create_silent_copy(self) -> Progress:
        """Return a `Progress` that discards fractions and messages, but forwards cancellation and temporary paths."""
        return Progress(_SilentListener(self.listener))

    def iterate_items(
        self, items: Sequence[Item], weights: Sequence[float] | None = None
    ) -> Iterator[tuple[Item, Progress]]:
        """Yield each item with a subrange of this progress, in proportion to `weights`."""
        item_weights = [1.0] * len(items) if weights is None else weights
        total_weight, completed_weight = sum(item_weights) or 1.0, 0.0
        for item, weight in zip(items, item_weights):
            subrange = self.create_subrange(completed_weight / total_weight, (completed_weight + weight) / total_weight)
            subrange.raise_if_cancelled()
            yield item, subrange
            completed_weight += weight
            self._report_fraction(subrange._end)

    def advance(self, fraction: float) -> None:
        """Report that this step is `fraction` done. Raises `Cancelled` if the user has stopped the run."""
        self.raise_if_cancelled()
        self._report_fraction(self._start + min(fraction, 1.0) * (self._end - self._start))

    def raise_if_cancelled(self) -> None:
        if self._is_cancelled():
            raise Cancelled

    def start_stage(self, template: str, /, **arguments: Any) -> None:
        self.listener.staged(Message(template, **arguments))

    def info(self, template: str, /, **arguments: Any) -> None:
        """Log a message. Duplicates within one run are dropped."""
        message = Message(template, **arguments)
        if str(message) not in self._logged_messages:
            self._logged_messages.add(str(message))
            self.listener.logged(message, False)

    def warn(self, template: str, /, **arguments: Any) -> None:
        self.listener.logged(Message(template, **arguments), True)
