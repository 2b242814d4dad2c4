"""Validated access to an architecture's settings, which come from an untrusted model file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta, ValidationError, convert

from ...core.model_card import require_valid

_MAX_LIST_LENGTH = 8
_MAX_TENSOR_ELEMENTS = 1 << 28


class SettingsReader:
    """Each method returns a setting, or raises an exception that `translate_model_errors` reports as corruption."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._settings = settings

    def get_bool(self, name: str) -> bool:
        return self._decode(name, bool)

    def get_int(self, name: str, maximum: int = 4096, minimum: int = 1) -> int:
        return self._decode(name, Annotated[int, Meta(ge=minimum, le=maximum)])

    def get_float(self, name: str, minimum: float = 0.001, maximum: float = 512) -> float:
        return self._decode(name, Annotated[float, Meta(ge=minimum, le=maximum)])

    def get_int_list(self, name: str, length: int | None = None, maximum: int = 4096, minimum: int = 1) -> list[int]:
        return self._decode_list(name, Annotated[int, Meta(ge=minimum, le=maximum)], length)

    def get_float_list(self, name: str, length: int | None = None) -> list[float]:
        return self._decode_list(name, Annotated[float, Meta(ge=0.001, le=512)], length)

    def _decode_list(self, name: str, item_type: Any, length: int | None) -> list[Any]:
        bounds = Meta(min_length=length or 1, max_length=length or _MAX_LIST_LENGTH)
        return self._decode(name, Annotated[list[item_type], bounds])

    def _decode(self, name: str, value_type: Any) -> Any:
        try:
            return convert(self._settings[name], value_type)
        except ValidationError as error:
            raise ValueError(f"invalid {name}: {error}") from error


def check_memory_limit(*elements: int) -> None:
    """Reject tensor sizes over the limit: settings that are each in range can still have a huge product."""
    require_valid(max(elements) <= _MAX_TENSOR_ELEMENTS, "size")
