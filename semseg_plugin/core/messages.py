"""User-visible messages, stored as a template and arguments so that the interface can translate them."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

# `Path` turns the two slashes of a URL into one slash or backslash.
_SCHEME = r"(?<=[A-Za-z0-9]{2}):[/\\]{1,2}"
# The second alternative is a password with an unescaped delimiter, as opposed to a port.
_USER_INFO = re.compile(rf"({_SCHEME})(?:[^\s/\\?#]*|[^\s/\\:]*:(?!\d+[/\\?#])[^@\n]*)@")
_QUERY = re.compile(rf"({_SCHEME}[^?#\n]*)[?#]\S*")


def redact_urls(text: str) -> str:
    """Remove the user name, password, query and fragment of every URL in `text`."""
    return _QUERY.sub(r"\1", _USER_INFO.sub(r"\1", text))


class Message:
    """A `str.format` template and its arguments, which may be messages themselves."""

    def __init__(self, template: str, /, **arguments: Any) -> None:
        self.template = template
        self.arguments = {name: _to_json_value(value) for name, value in arguments.items()}

    def render(self, translate: Callable[[str], str] = str) -> str:
        """Return the text, passing each template through `translate` first."""
        arguments = {
            name: value.render(translate) if isinstance(value, Message) else value
            for name, value in self.arguments.items()
        }
        return translate(self.template).format(**arguments)

    def __str__(self) -> str:
        return self.render()

    def to_json(self) -> dict[str, Any]:
        arguments = {
            name: value.to_json() if isinstance(value, Message) else value for name, value in self.arguments.items()
        }
        return {"template": self.template, "arguments": arguments}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Message:
        arguments = {
            name: cls.from_json(value) if isinstance(value, dict) else value
            for name, value in data["arguments"].items()
        }
        return cls(data["template"], **arguments)


def _to_json_value(value: Any) -> Any:
    """Convert numpy scalars, paths and exceptions to JSON values, with URL credentials redacted."""
    if hasattr(value, "item"):
        value = value.item()
    if isinstance(getattr(value, "message", None), Message):  # a SemsegError
        return value.message
    return value if isinstance(value, (Message, int, float)) else redact_urls(str(value))


def format_duration(seconds: float) -> Message:
    if seconds < 100:
        return Message("{seconds:.0f} s", seconds=max(seconds, 1))
    if seconds < 6000:
        return Message("{minutes:.0f} min", minutes=seconds / 60)
    return Message("{hours:,.1f} h", hours=seconds / 3600)
