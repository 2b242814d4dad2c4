"""Extraction of every user-visible text, and synchronisation of the Qt translation files."""

from __future__ import annotations

import ast
import string
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from semseg_plugin.core.bundled_models import BUNDLED_NETWORKS, get_bundled_model_path
from semseg_plugin.core.class_schemes import CLASS_SCHEMES
from semseg_plugin.core.delivery_presets import BUNDLED_PRESET_DIRECTORY, read_preset
from semseg_plugin.core.model_card import read_model_card
from semseg_plugin.provider.ready_models import READY_MODELS, ReadyModel
from semseg_plugin.runtime.resources import TRANSLATION_DIRECTORY, read_translations
from semseg_plugin.runtime.set_up_tool import SET_UP
from semseg_plugin.tools import TOOLS
from semseg_plugin.tools.declaration import Tool
from semseg_plugin.tools.parameters import Choice, Number

from .environments import ROOT

LANGUAGES = ("fr", "zh_CN")
_NOTE = "Machine-translated. Corrections from native speakers are welcome."
# The first argument of these is a template.
_TEMPLATE_FUNCTIONS = {"Message", "SemsegError", "tr", "start_stage", "info", "warn"}


@cache
def collect_texts() -> list[str]:
    candidates = {*_iterate_declared_texts(), *(text for _, text in _iterate_templates() if isinstance(text, str))}
    return sorted(text for text in candidates if any(literal.strip(" .,:;%") for literal, *_ in _parse_template(text)))


def find_composed_templates() -> list[str]:
    """The source locations where a template is built at run time, so that no translation could match it."""
    return [location for location, text in _iterate_templates() if isinstance(text, (ast.JoinedStr, ast.BinOp))]


def _iterate_declared_texts() -> Iterator[str]:
    yield from (metric.label for tool in TOOLS for metric in tool.metrics)
    declarations: list[Tool | ReadyModel] = [*TOOLS, SET_UP, *READY_MODELS]
    for tool in declarations:
        yield from (tool.title, tool.group, tool.summary, tool.help)
        for parameter in tool.parameters:
            yield from (parameter.label, parameter.help)
            yield from parameter.options.values() if isinstance(parameter, Choice) else ()
            yield from [parameter.unit] if isinstance(parameter, Number) else ()
    for scheme in CLASS_SCHEMES.values():
        yield from (name for name, _ in scheme.classes.values())
    for name in BUNDLED_NETWORKS.values():
        yield from (entry.name for entry in read_model_card(get_bundled_model_path(name)).classes)
    for path in BUNDLED_PRESET_DIRECTORY.glob("*.json"):
        yield from (entry.name for entry in read_preset(path).classes)


def _iterate_templates() -> Iterator[tuple[str, str | ast.expr]]:
    for path in (ROOT / "semseg_plugin").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if (
                isinstance(node, ast.Call)
                and node.args
                and ast.unparse(node.func).split(".")[-1] in _TEMPLATE_FUNCTIONS
            ):
                template = node.args[0]
                for branch in (template.body, template.orelse) if isinstance(template, ast.IfExp) else (template,):
                    is_text = isinstance(branch, ast.Constant) and isinstance(branch.value, str)
                    yield f"{path.relative_to(ROOT)}:{node.lineno}", ast.literal_eval(branch) if is_text else branch


def _parse_template(text: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return list(string.Formatter().parse(text))


def _get_fields(text: str) -> set[tuple[str | None, str | None]]:
    return {(name, specification) for _, name, specification, _ in _parse_template(text) if name is not None}


def _get_translation_path(language: str) -> Path:
    return TRANSLATION_DIRECTORY / f"semseg_{language}.ts"


def find_missing_translations(language: str) -> list[str]:
    """The texts without a translation, or with one whose arguments differ."""
    translations = read_translations(language)
    return [
        text
        for text in collect_texts()
        if not translations.get(text) or _get_fields(translations[text]) != _get_fields(text)
    ]


def write_translations(language: str, translations: dict[str, str]) -> None:
    root = ElementTree.Element("TS", version="2.1", language=language)
    root.append(ElementTree.Comment(f" {_NOTE} "))
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = "Semseg"
    for text in collect_texts():
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = text
        state = {} if translations.get(text) else {"type": "unfinished"}
        ElementTree.SubElement(message, "translation", state).text = translations.get(text)
    ElementTree.indent(root, " ")
    header = '<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n'
    _get_translation_path(language).write_text(
        header + ElementTree.tostring(root, encoding="unicode") + "\n", encoding="utf-8"
    )


def update_translations() -> int:
    """Add new texts to each file, remove obsolete ones, and list what is left to translate."""
    errors = [f"{location}: the template must be one literal text" for location in find_composed_templates()]
    for language in LANGUAGES:
        write_translations(language, read_translations(language))
        errors += [
            f"{_get_translation_path(language).relative_to(ROOT)}: {text!r}"
            for text in find_missing_translations(language)
        ]
    print("\n".join(errors) or "Every text is translated.")
    return int(bool(errors))
