"""Internal commands that the plugin runs in the worker. They are not listed as tools."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..core.output_files import publish_pending_outputs
from ..core.progress import Progress
from ..core.vpc_reader import read_vpc
from ..tools.arguments import ToolArguments, declare
from ..tools.declaration import Results, Tool
from ..tools.parameters import Output, Text
from . import engine_checks


class _FileArguments(ToolArguments):
    input: str = declare(Text(""))


class _WriteCopcArguments(_FileArguments):
    output: Path = declare(Output("", extensions=("copc.laz",)))


class _TrackIndexArguments(_FileArguments):
    index: str = declare(Text(""))


def _write_copc(arguments: _WriteCopcArguments, progress: Progress) -> Results:
    from ..engine.io.copc import write_copc
    from ..engine.pipeline.write_back import create_state

    cloud = Path(arguments.input)
    tile_paths = [*map(Path, read_vpc(cloud))] if cloud.suffix.lower() == ".vpc" else [cloud]
    write_copc(tile_paths, arguments.output, progress.create_subrange(0, 0.9))
    publish_pending_outputs()  # the state is read from the published view
    create_state(arguments.output, tile_paths, progress.create_subrange(0.9, 1))
    return {}


def _write_index(arguments: _WriteCopcArguments, progress: Progress) -> Results:
    from ..engine.io.copc import write_copc

    write_copc(Path(arguments.input), arguments.output, progress, is_index=True)
    return {}


def _track_index(arguments: _TrackIndexArguments, progress: Progress) -> Results:
    from ..engine.pipeline.write_back import create_state

    create_state(Path(arguments.index), [Path(arguments.input)], progress)
    return {}


def _write_back_edits(arguments: _FileArguments, progress: Progress) -> Results:
    from ..engine.pipeline.write_back import write_back_edits

    return {"edit_count": write_back_edits(Path(arguments.input), progress)}


def _create_command(name: str, arguments: type[ToolArguments], function: Callable[[Any, Progress], Results]) -> Tool:
    return Tool(name, "", "", "", "", (), arguments, function)


WRITE_COPC = _create_command("write-copc", _WriteCopcArguments, _write_copc)
WRITE_INDEX = _create_command("write-index", _WriteCopcArguments, _write_index)
TRACK_INDEX = _create_command("track-index", _TrackIndexArguments, _track_index)
WRITE_BACK_EDITS = _create_command("write-back-edits", _FileArguments, _write_back_edits)
SELF_TEST = _create_command("self-test", ToolArguments, engine_checks.run_main_tools)
TEST_DEVICE = _create_command("test-device", ToolArguments, engine_checks.check_device)
DESCRIBE_ENGINE = _create_command("describe-engine", ToolArguments, engine_checks.describe_engine)
INTERNAL_COMMANDS = (WRITE_COPC, WRITE_INDEX, TRACK_INDEX, WRITE_BACK_EDITS, SELF_TEST, TEST_DEVICE, DESCRIBE_ENGINE)
