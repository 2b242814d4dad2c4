"""Semseg from Python: one function for each tool, named like its command with underscores.

    from semseg_plugin import api

    api.classify_ground("tile.laz", "ground.laz", method="smrf")
    scores = api.evaluate("ground.laz", "reference.laz")

Each returns a dictionary of its outputs and metrics, raises `SemsegError` for a user error, and logs to the logger
"semseg". Pass `listener=` for progress and cancellation. api.pyi has the signatures.
"""

from __future__ import annotations

import inspect
import logging
from collections.abc import Callable
from typing import Any

from .core.errors import Cancelled, SemsegError
from .core.messages import Message
from .core.progress import Listener, Progress
from .tools import TOOLS
from .tools.declaration import Results, Tool

_TOOLS = {tool.name.replace("-", "_"): tool for tool in TOOLS}
__all__ = ["Cancelled", "Listener", "SemsegError", *_TOOLS]


class _LoggingListener(Listener):
    def logged(self, message: Message, warning: bool) -> None:
        logging.getLogger("semseg").log(logging.WARNING if warning else logging.INFO, "%s", message)


def _create_function(name: str, tool: Tool) -> Callable[..., Results]:
    keyword_parameters = [parameter for parameter in tool.parameters if parameter.name not in tool.positional]
    signature = inspect.Signature(
        [
            inspect.Parameter(parameter_name, inspect.Parameter.POSITIONAL_OR_KEYWORD)
            for parameter_name in tool.positional
        ]
        + [
            inspect.Parameter(parameter.name, inspect.Parameter.KEYWORD_ONLY, default=parameter.default)
            for parameter in keyword_parameters
        ]
        + [inspect.Parameter("listener", inspect.Parameter.KEYWORD_ONLY, default=None)]
    )

    def run_tool(*arguments: Any, **keywords: Any) -> Results:
        values = signature.bind(*arguments, **keywords).arguments
        listener = values.pop("listener", None) or _LoggingListener()
        return tool.run(values, Progress(listener))

    lines = [f"    {parameter.name}: {parameter.label}. {parameter.help}" for parameter in tool.parameters]
    run_tool.__name__ = run_tool.__qualname__ = name
    run_tool.__doc__ = "\n".join([tool.summary, "", tool.help, "", "Args:", *lines])
    vars(run_tool)["__signature__"] = signature
    return run_tool


def __getattr__(name: str) -> Callable[..., Results]:
    if name not in _TOOLS:
        raise AttributeError(f"Semseg has no tool {name!r}")
    return _create_function(name, _TOOLS[name])


def __dir__() -> list[str]:
    return __all__
