"""The sinks of Extract buildings, Extract trees and Extract power lines, which Classify tile also uses."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ..core.class_schemes import ASPRS, CLASS_SCHEMES, VEGETATION_CODES, ClassScheme
from ..core.errors import SemsegError
from ..core.messages import Message
from .parameters import GeoPackageOutput, Number, VectorSource

if TYPE_CHECKING:
    from ..engine.processors.vector_sink import VectorSink

BUILDINGS = GeoPackageOutput("Buildings", "The layer buildings: footprints with their heights and roof type.")
TREES = GeoPackageOutput("Trees", "The layers trees and crowns.")
POWER_LINES = GeoPackageOutput("Power lines", "The layers conductors, towers and encroachments.")
CLEARANCE = Number(
    "Vegetation clearance",
    "Vegetation nearer than this to a conductor is an encroachment.",
    5.0,
    minimum=0.1,
    maximum=100,
    unit="m",
)


def create_building_sink(
    path: Path, scheme_name: str, codes: tuple[int, ...] = (), reference: VectorSource | None = None
) -> VectorSink:
    from ..engine.io.feature_collection import FeatureCollection
    from ..engine.processors.buildings import BuildingProduct
    from ..engine.processors.vector_sink import VectorSink

    scheme, name = CLASS_SCHEMES[scheme_name], Message("Building")
    features = FeatureCollection.read(reference) if reference else None
    return VectorSink(path, BuildingProduct(scheme, codes or _require_codes(scheme, (6,), name), features), name)


def create_tree_sink(path: Path, scheme_name: str, codes: tuple[int, ...] = ()) -> VectorSink:
    from ..engine.processors.trees import TreeProduct
    from ..engine.processors.vector_sink import VectorSink

    scheme, name = CLASS_SCHEMES[scheme_name], Message("Vegetation")
    product = TreeProduct(scheme, codes or _require_codes(scheme, VEGETATION_CODES, name))
    # Some producers classify buildings and leave the trees unclassified.
    return VectorSink(path, product, name, max_unclassified_fraction=0.01)


def create_power_line_sink(
    path: Path, scheme_name: str, clearance: float, codes: tuple[int, ...] = (), vegetation_codes: tuple[int, ...] = ()
) -> VectorSink:
    from ..engine.processors.power_lines import PowerLineProduct
    from ..engine.processors.vector_sink import VectorSink

    scheme, name = CLASS_SCHEMES[scheme_name], Message("Wire")
    codes = codes or _require_codes(scheme, (13, 14), name)
    tower_codes = tuple(code for code in _translate_codes(scheme, (15,)) if code not in codes)
    vegetation_codes = vegetation_codes or _translate_codes(scheme, VEGETATION_CODES)
    return VectorSink(path, PowerLineProduct(scheme, codes, tower_codes, vegetation_codes, clearance), name)


def _translate_codes(scheme: ClassScheme, asprs_codes: tuple[int, ...]) -> tuple[int, ...]:
    """The codes of `scheme` that mean one of `asprs_codes`, or that a classifier writes for one."""
    codes = {code for code in scheme.classes if scheme.translate_code(code, ASPRS) in asprs_codes}
    return tuple(sorted(codes | {scheme.from_asprs[code] for code in asprs_codes if code in scheme.from_asprs}))


def _require_codes(scheme: ClassScheme, asprs_codes: tuple[int, ...], name: Message) -> tuple[int, ...]:
    codes = _translate_codes(scheme, asprs_codes)
    if not codes:
        raise SemsegError("The class scheme {scheme} has no class {name}.", scheme=scheme.title, name=name)
    return codes
