"""Translation of texts into the language of QGIS."""

from __future__ import annotations

from functools import cache
from typing import Any

from ..core.messages import Message
from .resources import read_translations
from .user_profile import USER_PROFILE

_load_translations = cache(read_translations)


def get_locale() -> str:
    return USER_PROFILE.locale


def translate(text: str) -> str:
    """Translate a text that is declared elsewhere, such as a parameter's label or a message's template."""
    return _load_translations(get_locale()).get(text, text)


def tr(template: str, /, **arguments: Any) -> str:
    return Message(template, **arguments).render(translate)


def format_file_filter(extensions: tuple[str, ...]) -> str:
    patterns = " ".join(f"*.{extension}" for extension in extensions)
    return tr("{format} files ({patterns})", format=extensions[0].upper(), patterns=patterns)
