"""Remap classes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ..core.class_schemes import CLASS_SCHEMES
from ..core.errors import SemsegError
from ..core.progress import Progress
from .arguments import declare
from .block_tool import POINT_METRICS, SCHEME, BlockArguments, EditScope, run_block_processor
from .declaration import Results, Tool
from .parameters import ClassTable, CloudOutput


class RemapClassesArguments(BlockArguments):
    scheme: str = declare(replace(SCHEME, label="Source class scheme", help="", advanced=False))
    target: str | None = declare(
        replace(SCHEME, label="Target class scheme", help="", default=None, optional=True, advanced=False)
    )
    table: Mapping[int, tuple[int, ...]] = declare(ClassTable("Rules", "Such as 3,4=5; 64=1."))
    output: Path = declare(CloudOutput("Remapped point cloud"))

    def get_edit_scope(self) -> EditScope:
        return EditScope("all")


def remap_classes(arguments: RemapClassesArguments, progress: Progress) -> Results:
    from ..engine.processors.class_remapping import create_remapping_processor

    source, target = CLASS_SCHEMES[arguments.scheme], CLASS_SCHEMES[arguments.target or arguments.scheme]
    if any(len(codes) > 1 for codes in arguments.table.values()):
        raise SemsegError("Each rule of `table` must have one target class, such as 3,4=5.")
    if source is target and not arguments.table:
        raise SemsegError("There is nothing to change. Set rules in `table`, or a different `target` scheme.")
    class_mapping = {code: arguments.table.get(code, [source.translate_code(code, target)])[0] for code in range(256)}
    return run_block_processor(
        arguments,
        create_remapping_processor(class_mapping, target),
        progress,
        is_prediction=False,
        class_mapping=class_mapping,
    )


TOOL = Tool(
    name="remap-classes",
    title="Remap classes",
    group="Label",
    summary="Reassigns class codes, by custom rules or from one class scheme to another.",
    help="Use it to convert point clouds from several producers to one class scheme before training, or to deliver "
    "in a client's scheme. Rules use the input's class codes, and override the conversion between schemes.",
    tags=("lidar", "reclassify", "recode", "merge classes", "asprs", "lidar hd", "ahn", "dales", "semantic3d"),
    arguments=RemapClassesArguments,
    function=remap_classes,
    metrics=POINT_METRICS,
)
