"""Generates processing_models/*.model3 from the ready models. It runs inside QGIS."""

from __future__ import annotations

from pathlib import Path
from xml.etree import ElementTree

from qgis.core import QgsProcessingModelAlgorithm

from semseg_plugin.provider.model_algorithm import build_processing_model
from semseg_plugin.provider.ready_models import READY_MODELS

from .environments import ROOT


def write_model_files(output_directory: Path) -> None:
    for ready_model in READY_MODELS:
        path = output_directory / f"{ready_model.name}.model3"
        build_processing_model(ready_model, QgsProcessingModelAlgorithm()).toFile(str(path))
        # Qt orders attributes at random, which would make every rewrite a change.
        canonical_xml = ElementTree.canonicalize(from_file=path).replace("></Option>", "/>")
        path.write_text(f"<!DOCTYPE model>\n{canonical_xml}\n", encoding="utf-8")
        print(path)


if __name__ == "__main__":
    write_model_files(ROOT / "processing_models")
