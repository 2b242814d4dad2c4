"""Matching the classes of a model to another class scheme, by meaning."""

from __future__ import annotations

from collections.abc import Sequence

from .class_schemes import CLASS_SCHEMES, ClassScheme, PointClass
from .errors import SemsegError


def get_scheme_name(scheme: ClassScheme) -> str:
    """Return the key of `scheme` in `CLASS_SCHEMES`."""
    return next(name for name, candidate in CLASS_SCHEMES.items() if candidate == scheme)


def infer_scheme(classes: Sequence[PointClass]) -> str:
    """Return the key of the scheme whose names and colours match most of `classes`. ASPRS wins a tie.

    Users can rename a class but not recolour it, so colours identify the scheme of renamed classes.
    """

    def count_matches(name: str) -> int:
        pairs = [(entry, CLASS_SCHEMES[name].get_class(entry.code)) for entry in classes]
        return sum((entry.name == expected.name) + (entry.colour == expected.colour) for entry, expected in pairs)

    return max(CLASS_SCHEMES, key=count_matches)


def translate_code(code: int, source: ClassScheme, target: ClassScheme) -> int | None:
    """Return the code in `target` with the meaning of `code` in `source`; unclassified if `target` lacks it.

    A user-defined code, which `source` does not list, is kept. None if `target` uses it for another class.
    """
    if source == target:
        return code
    if code not in source.classes:
        return None if code in target.classes else code
    translated = source.translate_code(code, target)
    return target.unclassified[-1] if code in source.unclassified or translated in target.unclassified else translated


def translate_class(point_class: PointClass, source: ClassScheme, target: ClassScheme) -> PointClass:
    """Return `point_class` of `source` in `target`. Raises SemsegError if its code has another meaning there."""
    code = translate_code(point_class.code, source, target)
    if code is None:
        raise SemsegError(
            "The model's class {code}, {name}, belongs to the {source} scheme, and {code} means {other} in the "
            "{target} scheme. Set `scheme` to {key}.",
            code=point_class.code,
            name=point_class.name,
            source=source.title,
            other=target.get_class(point_class.code).name,
            target=target.title,
            key=get_scheme_name(source),
        )
    is_unchanged = code == point_class.code and source.get_class(code) == target.get_class(code)
    return point_class if is_unchanged else target.get_class(code)
