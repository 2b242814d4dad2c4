"""Class schemes, and parsers for lists of class codes and class rules."""

from __future__ import annotations

import colorsys
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from .errors import SemsegError


@dataclass(frozen=True)
class PointClass:
    code: int
    name: str
    colour: str


@dataclass(frozen=True)
class ClassScheme:
    """The class codes of one producer. Tools assign `ground[0]` to ground, and `unclassified[-1]` to other points.

    `terrain` lists the bare-earth and water codes, including `ground`. `to_asprs` and `from_asprs` map the codes that
    differ from ASPRS. If `is_closed`, the scheme has no other codes, and unmapped codes translate to 0.
    """

    title: str
    classes: Mapping[int, tuple[str, str]]
    unclassified: tuple[int, ...] = (0, 1)
    ground: tuple[int, ...] = (2,)
    terrain: tuple[int, ...] = (2, 8, 9, 11, 20)
    noise: tuple[int, ...] = (7, 18)
    to_asprs: Mapping[int, int] = field(default_factory=dict)
    from_asprs: Mapping[int, int] = field(default_factory=dict)
    is_closed: bool = False

    def get_class(self, code: int) -> PointClass:
        red, green, blue = (round(255 * channel) for channel in colorsys.hsv_to_rgb(code * 0.618 % 1, 0.6, 0.85))
        name, colour = self.classes.get(code, (f"Class {code}", f"#{red:02x}{green:02x}{blue:02x}"))
        return PointClass(int(code), name, colour)

    def get_codes_by_name(self) -> dict[str, int]:
        """Return the code of each class name that users may type, in lower case."""
        codes = {name.lower(): code for code, (name, _) in self.classes.items()}
        return {FORMER_UNCLASSIFIED.name.lower(): codes["unclassified"], **codes} if "unclassified" in codes else codes

    def translate_code(self, code: int, target: ClassScheme) -> int:
        """Return the code in `target` that corresponds to `code` in this scheme."""
        if target is self:
            return code
        asprs_code = self.to_asprs.get(code, code)
        return target.from_asprs.get(asprs_code, 0 if target.is_closed else asprs_code)


VEGETATION_CODES = (3, 4, 5)
"""Low, medium and high vegetation in ASPRS codes."""
FORMER_UNCLASSIFIED = PointClass(1, "Other", "#969696")
"""Class 1 up to version 0.3, as in model files of format 1 and in the attribute tables of users."""
_ASPRS = {
    0: ("Never classified", "#c8c8c8"),
    1: ("Unclassified", "#969696"),
    2: ("Ground", "#b98a55"),
    3: ("Low vegetation", "#b4dc78"),
    4: ("Medium vegetation", "#64b450"),
    5: ("High vegetation", "#23783c"),
    6: ("Building", "#dc463c"),
    7: ("Low noise", "#c832c8"),
    8: ("Model key point", "#8c643c"),
    9: ("Water", "#3c8cdc"),
    10: ("Rail", "#785078"),
    11: ("Road surface", "#5a5a5a"),
    12: ("Overlap", "#dcdca0"),
    13: ("Wire guard", "#f0dc78"),
    14: ("Wire", "#f0c814"),
    15: ("Transmission tower", "#f08c1e"),
    16: ("Wire connector", "#c86414"),
    17: ("Bridge", "#6e64c8"),
    18: ("High noise", "#ff64c8"),
    19: ("Overhead structure", "#28b4a0"),
    20: ("Ignored ground", "#d7b991"),
    21: ("Snow", "#b9e1f5"),
    22: ("Temporal exclusion", "#7d8c3c"),
}


def _create_class_entry(code: int, name: str) -> tuple[str, str]:
    """Return `name` with the colour of the ASPRS class `code`."""
    return name, _ASPRS[code][1]


_LIDAR_HD = {
    **_ASPRS,
    64: _create_class_entry(15, "Permanent structure"),
    65: _create_class_entry(7, "Noise"),
    66: _create_class_entry(12, "Virtual point"),
    67: _create_class_entry(16, "Probable building"),
}
_AHN = {**_ASPRS, 26: _create_class_entry(17, "Civil structure")}
_DALES = {
    0: _create_class_entry(0, "Unknown"),
    1: _ASPRS[2],
    2: _create_class_entry(5, "Vegetation"),
    3: _create_class_entry(17, "Car"),
    4: _create_class_entry(10, "Truck"),
    5: _ASPRS[14],
    6: _create_class_entry(9, "Fence"),
    7: _create_class_entry(15, "Pole"),
    8: _ASPRS[6],
}
_SEMANTIC3D = {
    0: _create_class_entry(0, "Unlabelled"),
    1: _create_class_entry(11, "Man-made terrain"),
    2: _create_class_entry(2, "Natural terrain"),
    3: _ASPRS[5],
    4: _ASPRS[3],
    5: _ASPRS[6],
    6: _create_class_entry(15, "Hard scape"),
    7: _create_class_entry(7, "Scanning artefact"),
    8: _create_class_entry(17, "Car"),
}

CLASS_SCHEMES = {
    "asprs": ClassScheme("ASPRS", _ASPRS),
    "lidar-hd": ClassScheme(
        "Lidar HD",
        _LIDAR_HD,
        terrain=(2, 8, 9, 11, 20, 66),
        noise=(65,),
        to_asprs={64: 1, 65: 7, 66: 8, 67: 6},
        from_asprs={7: 65, 18: 65, 14: 64, 15: 64},
    ),
    "ahn": ClassScheme("AHN", _AHN, to_asprs={26: 17}, from_asprs={3: 1, 4: 1, 5: 1, 17: 26}),
    "dales": ClassScheme(
        "DALES",
        _DALES,
        unclassified=(0,),
        ground=(1,),
        terrain=(1,),
        noise=(),
        to_asprs={1: 2, 2: 5, 3: 1, 4: 1, 5: 14, 6: 1, 7: 15, 8: 6},
        from_asprs={2: 1, 11: 1, 3: 2, 4: 2, 5: 2, 6: 8, 13: 5, 14: 5, 15: 7},
        is_closed=True,
    ),
    "semantic3d": ClassScheme(
        "Semantic3D",
        _SEMANTIC3D,
        unclassified=(0,),
        ground=(1, 2),
        terrain=(1, 2),
        noise=(7,),
        to_asprs={1: 11, 3: 5, 4: 3, 5: 6, 6: 1, 8: 1},
        from_asprs={11: 1, 2: 2, 5: 3, 3: 4, 4: 4, 6: 5, 7: 7, 18: 7},
        is_closed=True,
    ),
}
ASPRS = CLASS_SCHEMES["asprs"]


def parse_class_codes(text: str) -> tuple[int, ...]:
    """Parse codes and ranges such as "0, 3-5 9"."""
    codes: set[int] = set()
    for token in re.findall(r"[^\s,;|+]+", re.sub(r"\s*-\s*", "-", text)):
        match = re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", token)
        if not match or not int(match[1]) <= int(match[2] or match[1]) <= 255:
            raise SemsegError("'{word}' is not a class code from 0 to 255, or a range such as 3-5.", word=token)
        codes.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return tuple(sorted(codes))


def parse_class_rules(text: str) -> dict[int, tuple[int, ...]]:
    """Parse rules such as "3,4=5; 1=5|6": 3 and 4 map to 5, and a point of class 1 is either 5 or 6."""
    rules: dict[int, tuple[int, ...]] = {}
    # A rule ends with its target, so commas and spaces can separate both rules and codes.
    rule_pattern = re.compile(r"[\s,;]*([^=:>;]+?)\s*(?:=>|->|[=:>])\s*([0-9]+(?:\s*\|\s*[0-9]+)*)[\s,;]*")
    if rule_pattern.sub("", text).strip():
        raise SemsegError("'{text}' is not a list of class rules such as 3,4=5; 64=1.", text=text)
    for sources, targets in rule_pattern.findall(text):
        for code in parse_class_codes(sources):
            if rules.setdefault(code, parse_class_codes(targets)) != parse_class_codes(targets):
                raise SemsegError("Class {code} has two different rules in '{text}'.", code=code, text=text)
    return rules


@dataclass(frozen=True)
class LabelMapping:
    """The mapping from the codes of a labelled point cloud to training and evaluation classes."""

    merge: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    ignore: tuple[int, ...] = (0,)

    def get_candidate_codes(self, code: int) -> tuple[int, ...]:
        """Return the possible classes of a point with `code`: none if ignored, several for a partial label."""
        if code in self.ignore:
            return ()
        return tuple(target for target in self.merge.get(code, (code,)) if target not in self.ignore)

    def get_merged_code(self, code: int) -> int:
        """Return the class of a predicted `code` after merging."""
        targets = self.merge.get(code, ())
        return targets[0] if len(targets) == 1 else code
