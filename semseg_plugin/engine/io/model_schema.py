"""The schema of a model file's metadata. Each `name` is a key of the file format, and must never change."""

from __future__ import annotations

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from ...core.class_schemes import CLASS_SCHEMES
from ...core.model_card import FORMAT_VERSION, ModelCard

Count = Annotated[int, Meta(ge=0)]
ClassCode = Annotated[int, Meta(ge=0, le=255)]
AttributeName = Literal["intensity", "colour"]


class ClassRecord(Struct):
    code: ClassCode = field(name="code")
    name: str = field(name="name")
    colour: Annotated[str, Meta(pattern=r"\A#[0-9a-fA-F]{6}\Z")] = field(name="colour")


class TerrainRecord(Struct):
    """A ground filter with its default settings. Other settings could request any amount of memory."""

    name: str = field(name="name")
    version: int = field(name="version")
    settings: Annotated[dict[str, Any], Meta(max_length=0)] = field(name="settings")


class CloudRecord(Struct):
    name: str = field(name="name")
    labelled_count: Count = field(name="points")


class ClassScoreRecord(Struct):
    code: ClassCode = field(name="code")
    name: str = field(name="name")
    iou: float = field(name="iou")
    precision: float = field(name="precision")
    recall: float = field(name="recall")
    f1: float = field(name="f1")
    reference_count: Count = field(name="reference_points")
    predicted_count: Count = field(name="predicted_points")


class OverallScoreRecord(Struct, omit_defaults=True):
    overall_accuracy: float | None = field(default=None, name="overall_accuracy")
    mean_iou: float | None = field(default=None, name="mean_iou")
    mean_f1: float | None = field(default=None, name="mean_f1")
    kappa: float | None = field(default=None, name="kappa")


class EpochRecord(OverallScoreRecord, kw_only=True):
    epoch: Count = field(name="epoch")
    seconds: float = field(name="seconds")
    loss: float = field(name="loss")


class ValidationRecord(OverallScoreRecord):
    """Empty for a model whose training was cancelled before its first validation."""

    codes: list[ClassCode] | None = field(default=None, name="codes")
    names: list[str] | None = field(default=None, name="names")
    confusion: list[list[Count]] | None = field(default=None, name="confusion")
    per_class: list[ClassScoreRecord] | None = field(default=None, name="per_class")
    square_width: float | None = field(default=None, name="squares_m")
    is_separate_cloud: bool | None = field(default=None, name="separate_cloud")
    scored_count: Count | None = field(default=None, name="scored_points")
    labelled_count: Count | None = field(default=None, name="labelled_points")
    total_count: Count | None = field(default=None, name="total_points")
    best_epoch: Count | None = field(default=None, name="epoch")
    history: list[EpochRecord] | None = field(default=None, name="history")


class FeatureRecord(Struct):
    voxel_size: Annotated[float, Meta(ge=0.01, le=8)] = field(name="voxel")
    level_count: Annotated[int, Meta(ge=1, le=9)] = field(name="levels")
    is_paper_preset: bool = field(name="paper")
    attributes: tuple[AttributeName, ...] = field(name="attributes")
    neighbour_count: Annotated[int, Meta(ge=3, le=32)] = field(name="neighbours")
    version: Annotated[int, Meta(ge=1, le=1)] = field(name="version")


class ForestSettingsRecord(Struct):
    features: FeatureRecord = field(name="features")
    tree_count: Count = field(name="trees")
    max_depth: Count = field(name="depth")
    min_leaf_size: Count = field(name="leaf")
    rows_per_tree: Count = field(name="rows")
    seed: int = field(name="seed")
    importances: dict[str, float] = field(name="importances")
    voting_version: Annotated[int, Meta(ge=1, le=2)] = field(default=1, name="voting")


class NetworkSettingsRecord(Struct):
    """Each architecture reads `hyperparameters` by key, through `networks.limits`."""

    architecture: str = field(name="architecture")
    version: int = field(name="version")
    hyperparameters: dict[str, Any] = field(name="network")


class AddedClassRecord(Struct):
    code: ClassCode = field(name="code")
    version: Annotated[int, Meta(ge=1, le=1)] = field(name="version")
    voxel_size: Annotated[float, Meta(ge=0.25, le=1)] = field(name="voxel")
    base_codes: Annotated[tuple[ClassCode, ...], Meta(min_length=1, max_length=256)] = field(name="base_codes")
    is_ground: bool = field(name="on_ground")
    is_whole_object: bool = field(name="whole_objects")
    threshold: Annotated[float, Meta(gt=0, lt=1)] = field(name="threshold")


class AddedClassSetRecord(Struct):
    """The key `added_classes` of a network's settings. `network_classes` has one class per output of the network."""

    network_classes: Annotated[list[ClassRecord], Meta(min_length=2)] = field(name="network_classes")
    heads: list[AddedClassRecord] = field(name="heads")


_SETTINGS_RECORDS: dict[str, type[Struct]] = {"forest": ForestSettingsRecord, "network": NetworkSettingsRecord}


class CardRecord(Struct, omit_defaults=True):
    """`scheme` and `checksum` are required from format 2 on."""

    format_version: Annotated[int, Meta(ge=1)] = field(name="format_version")
    method: Literal["forest", "network"] = field(name="method")
    settings: dict[str, Any] = field(name="settings")
    classes: Annotated[list[ClassRecord], Meta(min_length=2)] = field(name="classes")
    attributes: tuple[AttributeName, ...] = field(name="attributes")
    terrain: TerrainRecord | None = field(name="terrain")
    training_clouds: list[CloudRecord] = field(name="trained_on")
    validation: ValidationRecord = field(name="validation")
    vegetation_bands: tuple[float, ...] = field(name="bands")
    scheme: str | None = field(default=None, name="scheme")
    terrain_weight: Annotated[float, Meta(ge=0, le=4)] = field(default=0.0, name="terrain_weight")
    unconstrained_codes: tuple[ClassCode, ...] = field(default=(), name="unconstrained_codes")
    checksum: str | None = field(default=None, name="checksum")

    def __post_init__(self) -> None:
        decode_record(self.settings, _SETTINGS_RECORDS[self.method])
        if len({entry.code for entry in self.classes}) < len(self.classes):
            raise ValueError("`classes` has duplicate codes")
        if len(self.vegetation_bands) not in (0, 2):
            raise ValueError("`bands` must have 0 or 2 heights")
        if self.format_version > 1 and (self.scheme is None or self.checksum is None):
            raise ValueError("`scheme` or `checksum` is missing")
        if self.scheme not in (None, *CLASS_SCHEMES):
            raise ValueError(f"unknown `scheme` {self.scheme!r}")


def decode_record[Record](data: Any, record_type: type[Record]) -> Record:
    """Validate the JSON `data` against `record_type`. Raises ValueError, which names the invalid key."""
    try:
        return msgspec.convert(data, record_type)
    except msgspec.ValidationError as error:
        raise ValueError(error) from error


def encode_record(record: Struct) -> dict[str, Any]:
    """Return `record` as JSON data with the keys of the file."""
    return msgspec.to_builtins(record)


def create_card_record(card: ModelCard) -> CardRecord:
    """Return `card` in the current format, with an empty checksum."""
    return CardRecord(
        format_version=FORMAT_VERSION,
        method=decode_record(card.method, Literal["forest", "network"]),  # type: ignore[arg-type]
        settings=card.settings,
        classes=[ClassRecord(entry.code, entry.name, entry.colour) for entry in card.classes],
        attributes=decode_record(card.attributes, tuple[AttributeName, ...]),
        terrain=decode_record(card.terrain, TerrainRecord) if card.terrain else None,
        training_clouds=decode_record(card.trained_on, list[CloudRecord]),
        validation=decode_record(card.validation, ValidationRecord),
        vegetation_bands=card.bands,
        scheme=card.scheme,
        terrain_weight=card.terrain_weight,
        unconstrained_codes=card.unconstrained_codes,
        checksum="",
    )
