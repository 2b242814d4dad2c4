"""The exceptions that a tool raises to its caller."""

from __future__ import annotations

from typing import Any

from .messages import Message


class SemsegError(Exception):
    """A user error. The message names the cause and the remedy."""

    def __init__(self, template: str, /, **arguments: Any) -> None:
        super().__init__(template)
        self.message = Message(template, **arguments)

    def __str__(self) -> str:
        return str(self.message)


class Cancelled(Exception):
    """The user cancelled the run."""
