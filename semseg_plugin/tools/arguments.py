"""The typed, immutable arguments of a tool. The fields of a subclass are the tool's parameter declarations."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import FrozenInstanceError, dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from .parameters import Cloud, Crs, Output, Parameter

if TYPE_CHECKING:
    from typing import Self, dataclass_transform  # novermin: only type checkers import it
else:

    def dataclass_transform(**_):  # new in Python 3.11, and read only by type checkers
        return lambda cls: cls


def declare(parameter: Parameter) -> Any:
    """Declare a field as `parameter`. The field's annotation is the type that `parameter.parse` returns."""
    return parameter


@dataclass_transform(frozen_default=True, kw_only_default=True)
class _FrozenDataclass:
    """Subclasses share these methods. Generating them per class would add 30 ms to the plugin's load time."""

    def __init_subclass__(cls) -> None:
        cls.__doc__ = cls.__doc__ or cls.__name__  # `dataclass` would inspect the signature to write one
        dataclass(init=False, eq=False, repr=False)(cls)

    def __init__(self, **values: Any) -> None:
        if mismatched_names := values.keys() ^ {field.name for field in fields(self)}:  # type: ignore[arg-type]
            raise TypeError(f"Missing or unknown fields of {type(self).__name__}: {sorted(mismatched_names)}")
        self.__dict__.update(values)

    def __setattr__(self, name: str, value: Any) -> None:
        raise FrozenInstanceError(f"cannot assign to field {name!r}")


class ToolArguments(_FrozenDataclass):
    """Each subclass is a frozen dataclass. Parameters that tools share are base classes.

    `parameters` is in display order: `input`; the names in the class keyword `leading`; the other inputs, those of base
    classes first; `output`; the other outputs. The class keyword `display_rank` moves the inputs that a class declares
    after those of a lower rank. A field that is declared again takes its new position.
    """

    parameters: ClassVar[tuple[Parameter, ...]] = ()
    _declarations: ClassVar[Mapping[str, tuple[int, Parameter]]] = {}

    tool_name: str
    start_time: float

    def __init_subclass__(cls, leading: tuple[str, ...] = (), display_rank: int = 0) -> None:
        cls._declarations = {
            name: (display_rank, replace(value, name=name))
            for name, value in vars(cls).items()
            if isinstance(value, Parameter)
        }
        for name in cls._declarations:
            delattr(cls, name)  # or it would become the field's default
        declarations: dict[str, tuple[int, Parameter]] = {}
        for base in reversed(cls.__mro__):
            for name, declaration in vars(base).get("_declarations", {}).items():
                declarations.pop(name, None)
                declarations[name] = declaration

        def get_sort_key(name: str) -> tuple[int, int]:
            rank, parameter = declarations[name]
            if isinstance(parameter, Output):
                return 2, name != "output"
            return (0, name != "input") if name == "input" or name in leading else (1, rank)

        cls.parameters = tuple(declarations[name][1] for name in sorted(declarations, key=get_sort_key))
        super().__init_subclass__()

    @classmethod
    def get_default_outputs(cls, values: Mapping[str, Any]) -> Mapping[str, Path]:
        """Return the paths, by parameter name, of the outputs that the unparsed `values` imply, unless named."""
        return {}

    @classmethod
    def get_replaceable_inputs(cls, values: Mapping[str, Any]) -> tuple[str, ...]:
        """Return the names of the inputs that an output may replace, given the parsed `values`."""
        return ()

    def get_values(self) -> dict[str, Any]:
        """Return the value of each parameter, by name."""
        return {parameter.name: getattr(self, parameter.name) for parameter in self.parameters}

    def resolve(self) -> Self:
        """Return the arguments as the tool's function receives them. Override it where one parameter affects others."""
        return self


class CloudArguments(ToolArguments, display_rank=3):
    """The base of every tool that has a `Cloud` parameter."""

    crs: str | None = declare(
        Crs(
            "CRS for point clouds without one",
            "Such as EPSG:2154. A CRS in the file takes precedence.",
            optional=True,
            advanced=True,
        )
    )

    def resolve(self) -> Self:
        """Apply `crs` to the sources of each `Cloud` parameter."""
        sources: dict[str, Any] = {}
        for parameter in self.parameters:
            value = getattr(self, parameter.name)
            if self.crs and value and isinstance(parameter, Cloud):
                sources[parameter.name] = (
                    tuple(replace(source, crs=self.crs) for source in value)
                    if parameter.multiple
                    else replace(value, crs=self.crs)
                )
        return replace(self, **sources)
