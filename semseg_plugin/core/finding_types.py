"""The types of finding of Check quality, as its report and its layer show them."""

from __future__ import annotations

from dataclasses import dataclass

from .messages import Message


@dataclass(frozen=True)
class FindingType:
    label: Message
    colour: str


FINDING_TYPES = {
    "ground_on_roof": FindingType(Message("Ground on a roof"), "#e6194b"),
    "ground_spike": FindingType(Message("Ground spike"), "#ff9500"),
    "ground_pit": FindingType(Message("Ground pit"), "#1f5fe0"),
    "floating_building": FindingType(Message("Floating building"), "#00c8d7"),
    "unflagged_noise": FindingType(Message("Unflagged noise"), "#e020e0"),
    "void": FindingType(Message("Data void"), "#222222"),
}
