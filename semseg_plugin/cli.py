"""The `semseg` command: one subcommand for each tool."""

from __future__ import annotations

import argparse
import configparser
import gc
import io
import signal
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from .core.bundled_models import MODEL_DIRECTORY
from .core.errors import SemsegError
from .core.memory import configure_allocator
from .core.messages import Message, redact_urls
from .core.progress import Listener, Progress
from .tools import TOOLS
from .tools.declaration import Tool
from .tools.parameters import Choice, Classes, ClassTable, Flag, Number, Output, Parameter


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {redact_urls(message)}. See '{self.prog} --help'.\n")


class _TerminalListener(Listener):
    """Logs to standard error, with a progress bar if it is a terminal."""

    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._progress_bar: Any = None
        if sys.stderr.isatty() and not quiet:
            from tqdm import tqdm

            self._progress_bar = tqdm(
                total=1.0, leave=False, bar_format="{desc:24} {percentage:3.0f}% |{bar}| {elapsed}"
            )

    def advanced(self, fraction: float) -> None:
        if self._progress_bar is not None:
            self._progress_bar.update(max(0.0, min(fraction, 1.0) - self._progress_bar.n))

    def staged(self, message: Message) -> None:
        if self._progress_bar is not None:
            self._progress_bar.set_description_str(str(message))

    def logged(self, message: Message, warning: bool) -> None:
        text = f"Warning: {message}" if warning else str(message)
        if self._progress_bar is not None:
            self._progress_bar.write(text, sys.stderr)
        elif warning or not self._quiet:
            print(text, file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._progress_bar is not None:
            self._progress_bar.close()


def _add_parameter(parser: argparse.ArgumentParser, tool: Tool, parameter: Parameter) -> None:
    unit = f" ({parameter.unit})" if isinstance(parameter, Number) and parameter.unit else ""
    default = "" if parameter.default in (None, "", False) else f" Default: {parameter.default}."
    options: dict[str, Any] = {"help": f"{parameter.label}{unit}. {parameter.help}{default}".replace("%", "%%")}
    is_multiple = getattr(parameter, "multiple", False)
    if parameter.name in tool.positional:
        parser.add_argument(
            parameter.name, nargs="+" if is_multiple else None, metavar=parameter.name.upper(), **options
        )
        return
    if isinstance(parameter, Flag):
        options["action"] = argparse.BooleanOptionalAction if parameter.default else "store_true"
    elif is_multiple or isinstance(parameter, (Classes, ClassTable)):
        options["action"] = "append"
    if isinstance(parameter, Choice):
        options["metavar"] = "|".join(parameter.options)
    parser.add_argument("--" + parameter.name.replace("_", "-"), default=None, **options)


def read_version() -> str:
    metadata = configparser.ConfigParser(interpolation=None)
    metadata.read(MODEL_DIRECTORY.parent / "metadata.txt", encoding="utf-8")
    return metadata["general"]["version"]


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="semseg", description="Classify LiDAR point clouds.")
    parser.add_argument("--version", action="version", version=f"semseg {read_version()}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for tool in TOOLS:
        subparser = subparsers.add_parser(tool.name, help=tool.summary.replace("%", "%%"), description=tool.help)
        for parameter in tool.parameters:
            _add_parameter(subparser, tool, parameter)
        subparser.add_argument(
            "--overwrite", action="store_true", help="Overwrite an existing point cloud that is not a previous result."
        )
        subparser.add_argument("--quiet", action="store_true", help="Show only warnings and errors.")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe's legacy code page may lack characters of a path
        sys.stdout.reconfigure(errors="backslashreplace")
    values = vars(build_parser().parse_args(arguments))
    name = values.pop("command")
    tool = next(tool for tool in TOOLS if tool.name == name)
    listener = _TerminalListener(values.pop("quiet"))
    overwrite = values.pop("overwrite")
    configure_allocator()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwinding removes the temporary files
    try:
        results = tool.run(values, Progress(listener), overwrite)
    except (SemsegError, KeyboardInterrupt) as error:
        listener.close()
        print(f"semseg: {' '.join(str(error).splitlines()) or 'Cancelled.'}", file=sys.stderr)
        return 1 if isinstance(error, SemsegError) else 130
    listener.close()
    outputs = [parameter.name for parameter in tool.parameters if isinstance(parameter, Output)]
    for result_name in [metric.name for metric in tool.metrics] + outputs:
        value = results.get(result_name)
        if value is not None:
            print(f"{result_name}: {value:.4f}" if isinstance(value, float) else f"{result_name}: {value}")
    gc.freeze()  # skips garbage collection of numba's objects at exit
    return 0


if __name__ == "__main__":
    sys.exit(main())
