"""Removal of credentials and user names from a text that the user will publish."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import PureWindowsPath

from .messages import Message, redact_urls

_REPLACEMENT = "<redacted>"
# A name may contain spaces if the path continues after it. A `repr` doubles the backslashes.
_HOME_DIRECTORY = re.compile(r"""([/\\](?:Users|home)[/\\]+)(?:[^/\\\n"<>:|?*]+(?=[/\\])|[^\s/\\"]+)""", re.IGNORECASE)
_ABSOLUTE_PATH = re.compile(r"([A-Za-z]:)?[/\\][^\n]*")
_EMAIL_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(\.[\w-]+)+")


def redact_text(text: str, private_values: Iterable[str]) -> str:
    """Remove URL credentials, the names of home directories, email addresses, and each word of `private_values`."""
    text = redact_urls(text)
    patterns = [re.escape(value) for value in sorted(set(private_values), key=len, reverse=True) if value.strip()]
    if patterns:
        # An underscore counts as a boundary, as in the directory "cache_name".
        text = re.sub(rf"(?<![^\W_])(?:{'|'.join(patterns)})(?![^\W_])", _REPLACEMENT, text, flags=re.IGNORECASE)
    return _HOME_DIRECTORY.sub(rf"\1{_REPLACEMENT}", _EMAIL_ADDRESS.sub(_REPLACEMENT, text))


def remove_directories(message: Message) -> Message:
    """Reduce each argument that is an absolute path to its file name. A shared directory can name other users."""
    arguments = {}
    for name, value in message.arguments.items():
        if isinstance(value, Message):
            value = remove_directories(value)
        elif isinstance(value, str) and _ABSOLUTE_PATH.fullmatch(value):
            path = PureWindowsPath(value)  # it accepts both separators
            value = f"…/{_REPLACEMENT if path.parent.name.lower() in ('users', 'home') else path.name}"
        arguments[name] = value
    return Message(message.template, **arguments)
