"""A network's model card and weights, and construction of the network from them, which alone imports torch."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...core.model_card import ModelCard
from .point_table import count_radiometry_channels

if TYPE_CHECKING:
    import torch

    from .added_class import AddedClass
    from .interface import SegmentationNetwork


@dataclass(frozen=True)
class NetworkModel:
    """A model card, and weights as numpy arrays of any float dtype, which can be sent to any process.

    `card.classes` are the outputs of the network, without `added_classes`.
    """

    card: ModelCard
    arrays: dict[str, np.ndarray]
    added_classes: tuple[AddedClass, ...] = ()

    @classmethod
    def from_network(cls, card: ModelCard, network: SegmentationNetwork) -> NetworkModel:
        return cls(card, {name: value.cpu().numpy().copy() for name, value in network.state_dict().items()})

    def create_network(self, device: torch.device) -> SegmentationNetwork:
        import torch

        network = build_network(self.card)
        network.load_state_dict({name: torch.from_numpy(array) for name, array in self.arrays.items()})
        return network.to(device).eval()

    def transfer_weights(self, network: SegmentationNetwork, source_rows: np.ndarray) -> None:
        """Initialise `network` with these weights. Its class i gets row `source_rows[i]`, unless that is -1."""
        import torch

        state, is_inherited = network.state_dict(), source_rows >= 0
        for name, array in self.arrays.items():
            if name.rpartition(".")[0] in network.CLASS_LAYERS:
                rows = torch.from_numpy(array[source_rows[is_inherited]])
                state[name][torch.from_numpy(is_inherited)] = rows.to(state[name].dtype)
            elif state[name].shape == array.shape:
                state[name].copy_(torch.from_numpy(array))
        for name in state.keys() - self.arrays.keys():  # the layer of a new input starts with no effect
            state[name].zero_()


def build_network(card: ModelCard) -> SegmentationNetwork:
    from .interface import get_architecture

    return get_architecture(card.settings["architecture"])(
        card.settings["network"], len(card.classes), count_radiometry_channels(card.attributes)
    )
