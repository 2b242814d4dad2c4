"""The separator and the number format of a delimited text file."""

from __future__ import annotations

import csv
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

_MISSING_VALUES = frozenset({"", "nan", "-nan", "na", "n/a", "#n/a", "null"})


@dataclass(frozen=True)
class Dialect:
    """`separator` " " means any run of whitespace.

    With `has_thousands_mark`, whichever of "." and "," is not `decimal_mark` separates groups of three digits.
    Spaces and apostrophes always may.
    """

    separator: str = " "
    decimal_mark: str = "."
    has_thousands_mark: bool = False

    @cached_property
    def _group_separators(self) -> str:
        return " '\u2019" + (".,".replace(self.decimal_mark, "") if self.has_thousands_mark else "")

    @cached_property
    def _number_pattern(self) -> re.Pattern[str]:
        integer = rf"(\d+|[1-9]\d{{0,2}}([{self._group_separators}]\d{{3}})+)"
        mark = re.escape(self.decimal_mark)
        return re.compile(rf"[-+]?({integer}({mark}\d*)?|{mark}\d+)(e[-+]?\d+)?", re.IGNORECASE | re.ASCII)

    def split_line(self, line: str) -> list[str]:
        """Return the stripped cells of `line`, without the empty ones at its end."""
        text = line.replace("\t", " ") if self.separator == " " else line
        cells = [cell.strip() for cell in next(csv.reader([text], delimiter=self.separator, skipinitialspace=True))]
        while cells and not cells[-1]:
            cells.pop()
        return cells

    def parse_number(self, cell: str) -> float | None:
        """Return the value of `cell`: NaN for a missing value, and None for text that is not a number."""
        text = unicodedata.normalize("NFKC", cell).replace("\u2212", "-").strip()
        if text.lower() in _MISSING_VALUES:
            return float("nan")
        if not self._number_pattern.fullmatch(text) or text.endswith(","):
            return None
        return float(re.sub(f"[{self._group_separators}]", "", text).replace(",", "."))

    def find_numeric_cells(self, line: str) -> tuple[bool, ...]:
        return tuple(bool(cell) and self.parse_number(cell) is not None for cell in self.split_line(line))


def detect_dialect(lines: list[str]) -> Dialect:
    """Return the dialect under which the most cells of `lines` are numbers."""
    dialects = [Dialect(separator, mark) for separator in ";\t|, " for mark in ".,"]
    # "1,234" alone does not prove a thousands mark. "1,234.5" and "1,234,567" do.
    for mark, thousands_mark in (".,", ",."):
        unambiguous_pattern = re.compile(rf"[-+]?\d{{1,3}}[{thousands_mark}]\d{{3}}[.,]\d[\d.,]*")
        for separator in ";\t|, ":
            dialect = Dialect(separator, mark, True)
            unambiguous_cells = (
                cell for line in lines for cell in dialect.split_line(line) if unambiguous_pattern.fullmatch(cell)
            )
            if any(dialect.parse_number(cell) is not None for cell in unambiguous_cells):
                dialects.append(dialect)
    return max(dialects, key=lambda dialect: sum(sum(dialect.find_numeric_cells(line)) for line in lines))
