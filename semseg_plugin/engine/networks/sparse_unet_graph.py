"""The layers of `sparse-unet` and their connections, for any array library."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from ...core.model_card import require_valid
from .settings_reader import SettingsReader
from .voxel_hierarchy import FACE_KERNEL_VOLUME, GEOMETRY_CHANNELS, SLICE_BITS

SPARSE_UNET_NAME, SPARSE_UNET_VERSION = "sparse-unet", 1


class LayerShape(NamedTuple):
    kernel_volume: int
    in_channels: int
    out_channels: int


class SparseOperations(Protocol):
    """The operations of the network. Features are (voxels + 1, channels), and kernel maps are those of `VoxelLevel`."""

    def convolve(self, name: str, features: Any, kernel_map: Any = None, skip: Any = None) -> Any:
        """Apply the convolution and batch normalisation `name`, add `skip`, and rectify. It is pointwise by default."""

    def add_parent_features(self, parent_features: Any, parents: Any, skip: Any) -> Any:
        """Return `skip` plus the features of each voxel's parent. `skip` may be overwritten."""


@dataclass(frozen=True)
class SparseUNetGraph:
    """Each level has a width, and a number of face convolutions in the encoder and, but the last, in the decoder."""

    voxel_size: float
    widths: Sequence[int]
    encoder_depths: Sequence[int]
    decoder_depths: Sequence[int]

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> SparseUNetGraph:
        reader = SettingsReader(settings)
        voxel_size, widths = reader.get_float("voxel"), reader.get_int_list("widths")
        require_valid(voxel_size in [2.0**power for power in range(-4, 2)] and 1 < len(widths) < 8, "voxels")
        depths = reader.get_int_list("down", len(widths), 7), reader.get_int_list("up", len(widths) - 1, 7)
        return cls(voxel_size, widths, *depths)

    @property
    def margin(self) -> float:
        """The maximum distance along x or y, in metres, from a point to one that affects its output.

        Each face convolution at level k adds 2 ** k voxels, and alignment to the coarsest grid up to one of its cells.
        """
        depths = itertools.zip_longest(self.encoder_depths, self.decoder_depths, fillvalue=0)
        voxel_count = sum((down + up) << level for level, (down, up) in enumerate(depths))
        return (voxel_count + (1 << len(self.decoder_depths))) * self.voxel_size

    @property
    def layer_shapes(self) -> dict[str, LayerShape]:
        """The convolutions, by their names in a model file."""
        widths, shapes = self.widths, {}
        for level, pair in enumerate(itertools.pairwise([GEOMETRY_CHANNELS, *widths])):
            shapes[f"down.{level}"] = LayerShape(8 if level else 1 << SLICE_BITS, *pair)
        for stage, depths in (("encoders", self.encoder_depths), ("decoders", self.decoder_depths)):
            for level, (width, depth) in enumerate(zip(widths, depths, strict=False)):
                shape = LayerShape(FACE_KERNEL_VOLUME, width, width)
                shapes |= {f"{stage}.{level}.{index}": shape for index in range(depth)}
        for level, (fine_width, coarse_width) in enumerate(itertools.pairwise(widths)):
            shapes[f"up.{level}"] = LayerShape(1, coarse_width, fine_width)
        shapes["slices"] = LayerShape(1, GEOMETRY_CHANNELS, widths[0])
        shapes["mix"] = LayerShape(1, widths[0], widths[0])
        return shapes

    def compute_voxel_features(self, operations: SparseOperations, features: Any, levels: Sequence[Any]) -> Any:
        """Run the encoder and decoder, from the `features` of the slices to those of the finest voxels."""
        skips = []
        for index, (level, depth) in enumerate(zip(levels, self.encoder_depths, strict=True)):
            features = operations.convolve(f"down.{index}", features, level.children)
            for position in range(depth):
                features = operations.convolve(f"encoders.{index}.{position}", features, level.neighbours, features)
            skips.append(features)
        skips.pop()
        for index, depth in reversed(list(enumerate(self.decoder_depths))):
            features = operations.convolve(f"up.{index}", features)
            features = operations.add_parent_features(features, levels[index + 1].parents, skips.pop())
            for position in range(depth):
                name = f"decoders.{index}.{position}"
                features = operations.convolve(name, features, levels[index].neighbours, features)
        return features

    def compute_slice_features(self, operations: SparseOperations, slice_inputs: Any, voxel_features: Any) -> Any:
        """Return the input of the head, for any slices. `voxel_features` has the row of each slice's voxel."""
        return operations.convolve("mix", operations.convolve("slices", slice_inputs, skip=voxel_features))
