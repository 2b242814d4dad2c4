"""The icons and translations bundled with the plugin."""

from __future__ import annotations

import html
import re
from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).resolve().parent.parent
# Inside the package once it is built; beside it in a checkout.
TRANSLATION_DIRECTORY = (
    _PACKAGE_DIRECTORY / "i18n" if (_PACKAGE_DIRECTORY / "i18n").is_dir() else _PACKAGE_DIRECTORY.parent / "i18n"
)
_MESSAGE_PATTERN = re.compile(r"<source>([^<]*)</source>\s*<translation>([^<]+)</translation>")


def get_icon_path(name: str = "semseg") -> str:
    """The icon of the tool `name`, or the plugin's own for a tool without one."""
    path = _PACKAGE_DIRECTORY / "icons" / f"{name}.svg"
    return str(path if path.exists() else path.with_name("semseg.svg"))


def read_translations(locale: str) -> dict[str, str]:
    """The finished translations for a locale such as "fr_CA", by their English text.

    The .ts source files are parsed directly, since the worker writes translated reports and has no Qt.
    """
    locale = re.sub(r"^zh(_Hans.*|_SG)?$", "zh_CN", locale.replace("-", "_"))
    for name in (locale, locale.partition("_")[0]):
        path = TRANSLATION_DIRECTORY / f"semseg_{name}.ts"
        if path.is_file():
            pairs = _MESSAGE_PATTERN.findall(path.read_text(encoding="utf-8"))
            return {html.unescape(source): html.unescape(translation) for source, translation in pairs}
    return {}
