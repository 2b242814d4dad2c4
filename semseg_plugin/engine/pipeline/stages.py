"""Grouping a job's processors and sinks into stages, each of which is one pass over the survey."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ..terrain.ground_filter import GroundFilter
from .block_processor import BlockProcessor, BlockRequirements
from .output_sink import OutputSink


@dataclass
class Stage:
    """`processors` run on each block in order. Then `sinks`, by their index in the job, collect the result."""

    processors: list[BlockProcessor] = field(default_factory=list)
    sinks: dict[int, OutputSink[Any]] = field(default_factory=dict)

    @property
    def sink_requirements(self) -> list[BlockRequirements]:
        return [requirements for sink in self.sinks.values() if (requirements := sink.get_requirements())]

    @property
    def requirements(self) -> list[BlockRequirements]:
        return [processor.requirements for processor in self.processors] + self.sink_requirements

    @property
    def ground_filters(self) -> list[GroundFilter]:
        """The distinct filters, whose terrains are solved before the stage."""
        filters = [requirements.ground_filter for requirements in self.requirements if requirements.ground_filter]
        return [ground_filter for index, ground_filter in enumerate(filters) if ground_filter not in filters[:index]]

    @property
    def margin(self) -> float:
        """Metres around a batch from which the stage needs the points of other batches."""
        margins = [margin for _, margin in compute_chain_margins(self.processors)]
        return max([0.0, *margins, *(requirements.margin for requirements in self.sink_requirements)])

    @property
    def relative_cost(self) -> float:
        return sum(step.relative_cost for step in self.processors) + sum(
            sink.relative_cost for sink in self.sinks.values()
        )


def compute_chain_margins(processors: Sequence[BlockProcessor]) -> list[tuple[float, float]]:
    """For each processor, the metres around a block's core for which it produces output, and needs input.

    A processor that assigns classes also does so in the margins of the later ones, so a block depends on no other.
    """
    margins, later_margin = [], 0.0
    for processor in reversed(processors):
        output_margin = later_margin if processor.classes else 0.0
        margins.append((output_margin, output_margin + processor.requirements.margin))
        later_margin = max(later_margin, margins[-1][1])
    return margins[::-1]


def plan_stages(processors: Sequence[BlockProcessor], sinks: Sequence[OutputSink[Any]]) -> list[Stage]:
    """A sink joins the last processor's stage, unless its margin or terrain needs classes that this stage assigns."""
    stages = [Stage()]
    for processor in processors:
        if processor.starts_stage and stages[-1].processors:
            stages.append(Stage())
        stages[-1].processors.append(processor)
    last_stage, follow_up = stages[-1], Stage()
    assigns_classes = any(processor.classes for processor in last_stage.processors)
    for index, sink in enumerate(sinks):
        requirements = sink.get_requirements() or BlockRequirements()
        needs_neighbours = requirements.margin or requirements.ground_filter
        (follow_up if assigns_classes and needs_neighbours else last_stage).sinks[index] = sink
    return [*stages, follow_up] if follow_up.sinks else stages


def compute_influence_radius(processors: Sequence[BlockProcessor], sinks: Sequence[OutputSink[Any]] = ()) -> float:
    """Maximum distance in metres from which a point can affect the result at another."""
    return sum(
        stage.margin + max((ground_filter.influence_radius for ground_filter in stage.ground_filters), default=0)
        for stage in plan_stages(processors, sinks)
    )
