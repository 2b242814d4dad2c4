"""A model on disk: one safetensors file, with its card as metadata."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from ...core.errors import SemsegError
from ...core.model_card import METADATA_KEY, ModelCard, parse_card, read_metadata, translate_model_errors
from ...core.output_files import protect_inputs, write_atomically
from ...core.progress import Progress
from .model_schema import CardRecord, create_card_record, decode_record, encode_record

MAX_MODEL_BYTES = 1_000_000_000


def compute_checksum(metadata: dict[str, Any], arrays: dict[str, np.ndarray]) -> str:
    """Return the SHA-256 digest of `metadata` without its checksum, and of each array's name, type, shape and data."""
    layout = {name: [array.dtype.str, array.shape] for name, array in arrays.items()}
    digest = hashlib.sha256(json.dumps([{**metadata, "checksum": ""}, layout], sort_keys=True).encode())
    for name in sorted(arrays):
        digest.update(np.ascontiguousarray(arrays[name]).data)
    return f"sha256:{digest.hexdigest()}"


def save_model(path: Path, card: ModelCard, arrays: dict[str, np.ndarray], progress: Progress) -> None:
    arrays = {name: np.array(array, order="C") for name, array in arrays.items()}
    metadata = encode_record(create_card_record(card))
    metadata["checksum"] = compute_checksum(metadata, arrays)
    data = save(arrays, {METADATA_KEY: json.dumps(metadata)})
    if len(data) > MAX_MODEL_BYTES:
        raise SemsegError("The model exceeds the limit of 1 GB. Train a smaller one.")
    with write_atomically(path, progress) as temporary_path:
        temporary_path.write_bytes(data)


def load_model(path: Path, method: str) -> tuple[ModelCard, dict[str, np.ndarray]]:
    """Return the card and the arrays of `path`, after verifying its schema and, if it has one, its checksum."""
    protect_inputs([path])  # a bundled model is not among the run's arguments
    metadata = read_metadata(path)
    with translate_model_errors(path):
        checksum, card = decode_record(metadata, CardRecord).checksum, parse_card(metadata)
    if card.method != method:
        if card.method == "forest":
            raise SemsegError("{path} is a forest, but this tool requires a network.", path=path)
        raise SemsegError("{path} is a network, but this tool requires a forest.", path=path)
    if path.stat().st_size > MAX_MODEL_BYTES:
        raise SemsegError("{path} exceeds the limit of 1 GB for a model file.", path=path)
    with translate_model_errors(path):
        try:
            arrays = load_file(path)
        except SafetensorError as error:
            raise ValueError(error) from error
    if checksum is not None and checksum != compute_checksum(metadata, arrays):
        raise SemsegError("{path} is damaged: its checksum does not match. Copy it again from its source.", path=path)
    return card, arrays
