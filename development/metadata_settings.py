"""The addresses in the zip's metadata.txt, which the QGIS plugin repository verifies."""

from __future__ import annotations

import argparse
import re
from collections.abc import Mapping

_URL_PATTERN = r"https?://[^\s/]+\.[^\s/]+(/\S*)?"
_SETTINGS = {
    "repository": (_URL_PATTERN, "the URL of the source code"),
    "tracker": (_URL_PATTERN, "the URL of the issue tracker"),
    "homepage": (_URL_PATTERN, "the URL of the manual; by default, that of --repository"),
    "email": (r"[^\s@]+@[^\s@]+\.[^\s@]+", "the email address of the maintainer"),
}
_PLACEHOLDER_PATTERN = re.compile(r"[/@.]example\.(com|net|org)(/|$)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name, (_, description) in _SETTINGS.items():
        parser.add_argument(f"--{name}", help=description)


def apply_settings(metadata: str, settings: Mapping[str, str | None]) -> str:
    """Return the text `metadata` with the addresses in `settings`. Raises `ValueError` for a malformed one."""
    values = {name: value for name in _SETTINGS if (value := settings.get(name)) is not None}
    if "repository" in values and "homepage" in find_placeholders(metadata):
        values.setdefault("homepage", values["repository"])
    for name, value in values.items():
        pattern, description = _SETTINGS[name]
        if not re.fullmatch(pattern, value):
            raise ValueError(f"--{name} must be {description.partition(';')[0]}, got {value!r}")
    # QGIS reads the file with configparser's interpolation.
    lines = {name: f"{name}={value.replace('%', '%%')}" for name, value in values.items()}
    return "".join(lines.get(line.partition("=")[0], line) + "\n" for line in metadata.splitlines())


def find_placeholders(metadata: str) -> list[str]:
    """Return the names of the settings whose value in the text `metadata` is at a reserved example domain."""
    entries = (line.partition("=") for line in metadata.splitlines())
    return [name for name, _, value in entries if name in _SETTINGS and _PLACEHOLDER_PATTERN.search(value)]
