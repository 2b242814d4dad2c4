"""Classify tile."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.bundled_models import BUNDLED_NETWORKS, get_bundled_model_path
from ..core.class_schemes import CLASS_SCHEMES
from ..core.delivery_presets import read_preset
from ..core.errors import SemsegError
from ..core.model_card import ModelCard, read_model_card
from ..core.progress import Progress
from .arguments import declare
from .block_tool import (
    OUTPUT,
    POINT_METRICS,
    ClassificationArguments,
    collect_sources,
    run_block_processors,
    warn_if_few_points,
)
from .check_quality import LEVEL, REPORT
from .classify_forest import DEFAULT_SMOOTHING
from .create_rasters import RasterArguments, create_raster_sinks
from .declaration import Results, Tool
from .extract_water import WATER_OUTPUT
from .network_tool import DEVICE
from .parameters import Flag, Model
from .preset_parameter import Preset, get_product_paths
from .vector_products import (
    BUILDINGS,
    CLEARANCE,
    POWER_LINES,
    TREES,
    create_building_sink,
    create_power_line_sink,
    create_tree_sink,
)

if TYPE_CHECKING:
    from ..engine.pipeline.block_processor import BlockProcessor
    from ..engine.pipeline.output_sink import OutputSink
    from ..engine.processors.class_decoder import ClassDecoder

_OUTPUT = replace(
    OUTPUT, name="output", help="One file; or a .vpc or a directory, for one file per tile.", accepts_directory=True
)


class ClassifyTileArguments(RasterArguments, ClassificationArguments, leading=("model", "preset")):
    model: tuple[Path, ...] | None = declare(
        Model(
            "Model",
            "A network or a random forest; airborne and street are the bundled networks. Default: the one that suits "
            "the geometry of the points.",
            optional=True,
            multiple=True,
            bundled=True,
        )
    )
    preset: Path | None = declare(
        Preset(
            "Delivery preset",
            "The class codes, LAS version and products to deliver: usgs, lidar-hd, ahn, or one from Save delivery "
            "preset.",
            optional=True,
        )
    )
    height: bool = declare(
        Flag("Add height above ground", "The attribute HeightAboveGround, measured from the output's ground points.")
    )
    device: str = declare(DEVICE)
    clearance: float = declare(replace(CLEARANCE, advanced=True))
    level: str = declare(replace(LEVEL, advanced=True))
    output: Path = declare(_OUTPUT)
    buildings: Path | None = declare(replace(BUILDINGS, optional=True))
    trees: Path | None = declare(replace(TREES, optional=True))
    water: Path | None = declare(WATER_OUTPUT)
    power_lines: Path | None = declare(replace(POWER_LINES, optional=True))
    report: Path | None = declare(REPORT)

    @classmethod
    def get_default_outputs(cls, values: Mapping[str, Any]) -> Mapping[str, Path]:
        if not (values.get("preset") and values.get("output")):
            return {}
        return get_product_paths(str(values["preset"]), _OUTPUT.parse(values["output"]))


def classify_tile(arguments: ClassifyTileArguments, progress: Progress) -> Results:
    from ..engine.processors.tile import create_tile_processors

    paths = arguments.model or (_select_bundled_model(arguments, progress),)
    arguments = replace(arguments, model=paths)  # a resumed job then skips no tile that the other bundled model made
    scheme, model_processor = CLASS_SCHEMES[arguments.scheme], _create_model_processor(arguments, paths, progress)
    processors = create_tile_processors(model_processor, scheme, arguments.keep_ground, arguments.height)
    sinks = _create_product_sinks(arguments)
    results = run_block_processors(arguments, processors, progress, sinks, preset_path=arguments.preset)
    warn_if_few_points(results, progress)
    return results


def _create_product_sinks(arguments: ClassifyTileArguments) -> list[OutputSink[Any]]:
    """One sink for each optional output that is requested. A new product is a field above and a sink here."""
    preset = read_preset(arguments.preset) if arguments.preset else None
    if preset and arguments.cell is None:
        arguments = replace(arguments, cell=preset.cell)
    sinks: list[OutputSink[Any]] = [*create_raster_sinks(arguments, arguments.water)]
    if arguments.buildings:
        sinks.append(create_building_sink(arguments.buildings, arguments.scheme))
    if arguments.trees:
        sinks.append(create_tree_sink(arguments.trees, arguments.scheme))
    if arguments.power_lines:
        sinks.append(create_power_line_sink(arguments.power_lines, arguments.scheme, arguments.clearance))
    if arguments.report:
        sinks.append(_create_quality_sink(arguments))
    return sinks


def _create_quality_sink(arguments: ClassifyTileArguments) -> OutputSink[Any]:
    from ..engine.evaluation.quality.sink import DeliveredCloud, QualitySink
    from ..engine.io.copc import is_copc_path
    from ..engine.pipeline.delivery import Delivery

    path, preset_path = arguments.output, arguments.preset
    is_tiled, scheme = path.suffix.lower() == ".vpc", CLASS_SCHEMES[arguments.scheme]
    delivery = Delivery(read_preset(preset_path), preset_path.name, scheme) if preset_path else None
    cloud = DeliveredCloud(is_tiled, arguments.tile_format == "copc" if is_tiled else is_copc_path(path), delivery)
    return QualitySink(path.name, arguments.level.upper(), arguments.report, delivered_cloud=cloud)


def _create_model_processor(
    arguments: ClassifyTileArguments, paths: tuple[Path, ...], progress: Progress
) -> BlockProcessor:
    if any(read_model_card(path).method == "forest" for path in paths):
        from ..engine.processors.forest import create_forest_processor, load_forest_model

        if len(paths) > 1:
            raise SemsegError("Only networks form an ensemble. Give one random forest, or only networks.")
        forest = load_forest_model(paths[0])
        return create_forest_processor(forest, _create_decoder(arguments, forest.card, progress), DEFAULT_SMOOTHING)
    from ..engine.processors.automatic_device import resolve_automatic_device
    from ..engine.processors.network import NetworkEnsemble, load_network_model

    models = [load_network_model(path) for path in paths]
    decoder = _create_decoder(arguments, models[0].card, progress)
    device = resolve_automatic_device(
        arguments.device, models, 1, collect_sources(arguments), arguments.extent, progress
    )
    return NetworkEnsemble(models, [1.0] * len(models), decoder, device=device).create_processor(progress)


def _select_bundled_model(arguments: ClassifyTileArguments, progress: Progress) -> Path:
    from ..engine.processors.survey_viewpoint import is_ground_based_survey

    if is_ground_based_survey(collect_sources(arguments), arguments.extent, progress):
        progress.info(
            "Model: street, because the points were scanned from the ground. To override it, set `model` to airborne."
        )
        return get_bundled_model_path(BUNDLED_NETWORKS["street"])
    progress.info("Model: airborne. For a mobile or terrestrial scan, set `model` to street.")
    return get_bundled_model_path(BUNDLED_NETWORKS["airborne"])


def _create_decoder(arguments: ClassifyTileArguments, card: ModelCard, progress: Progress) -> ClassDecoder:
    from ..engine.processors.class_decoder import ClassDecoder

    scheme = CLASS_SCHEMES[arguments.scheme]
    # An airborne model that does not weigh the ground filter's evidence leaves ground to that filter.
    is_street_model = (card.terrain or {}).get("name") == "street"
    selects_ground = (card.terrain_weight > 0 or is_street_model) and not arguments.keep_ground
    decoder = ClassDecoder(card, scheme, excluded_codes=() if selects_ground else scheme.ground)
    reserved_classes = []
    if arguments.preset and arguments.model:  # the file's card has the added classes too
        is_code_reserved = read_preset(arguments.preset).is_code_reserved
        reserved_classes = list(filter(is_code_reserved, read_model_card(arguments.model[0]).classes))
    for entry in reserved_classes:
        progress.warn(
            "The model's class {code}, {name}, is delivered as unclassified, since the preset gives {code} another "
            "meaning. To keep it, save a preset with a rule for {code}.",
            code=entry.code,
            name=entry.name,
        )
    decoder = replace(decoder, unclassified_codes=tuple(entry.code for entry in reserved_classes))
    decoder.report_translation(progress)
    return decoder


TOOL = Tool(
    name="classify-tile",
    title="Classify tile",
    group="Classify",
    summary="Classifies noise, ground, vegetation and buildings in one run.",
    help="Start here, with one tile or a whole survey. It classifies noise, solves the terrain with the automatic "
    "ground filter, and then lets the model choose each point's class within the limits of that terrain. It can also "
    "write rasters and vector layers, and add each point's height above ground.",
    tags=("lidar", "classification", "automatic", "noise", "ground", "buildings", "vegetation", "height", "dtm"),
    arguments=ClassifyTileArguments,
    function=classify_tile,
    metrics=POINT_METRICS,
)
