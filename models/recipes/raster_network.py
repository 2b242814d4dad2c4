"""The ground filter's U-Net, with trainable torch layers."""

import numpy as np
import torch
from torch.nn import functional

from semseg_plugin.engine.terrain.unet import INPUT_SCALE, UNetWeights, run_unet


class RasterNetwork(torch.nn.Module):
    """Each layer is created when the engine's `run_unet` first calls it. `weights` are those of `export_weights`."""

    def __init__(
        self, channel_count: int, widths: tuple[int, ...], output_count: int, weights: UNetWeights | None
    ) -> None:
        super().__init__()
        self.channel_count, self.widths, self.output_count = channel_count, widths, output_count
        self.layers = torch.nn.ModuleDict()
        with torch.no_grad():
            self(torch.ones(1, 16, 16, channel_count))
            for name, layer in self.layers.items() if weights else ():
                layer.weight.copy_(torch.from_numpy(weights[f"{name}.weight"] / _get_scale(name)).permute(3, 2, 0, 1))
                layer.bias.copy_(torch.from_numpy(weights[f"{name}.bias"]))

    def apply_layer(
        self,
        name: str,
        x: torch.Tensor,
        mask: torch.Tensor,
        width: int,
        size: int = 1,
        relu: bool = True,
        skip: torch.Tensor | None = None,
    ) -> torch.Tensor:
        if name not in self.layers:
            self.layers[name] = torch.nn.Conv2d(x.shape[-1], width, size).to(memory_format=torch.channels_last)
        weight, bias = (parameter.to(x.dtype) for parameter in self.layers[name].parameters())
        if size == 1:
            x = functional.linear(x, weight.flatten(1), bias)
        else:
            x = functional.conv2d(x.permute(0, 3, 1, 2), weight, bias, padding=size // 2).permute(0, 2, 3, 1)
        x = x.relu() if relu else x
        return x * mask if skip is None else torch.addcmul(skip, x, mask)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        mask = (features[..., :1] != 0).to(features.dtype)
        return run_unet(self.apply_layer, features * INPUT_SCALE, mask, self.widths, self.output_count).float()

    def get_hidden_matrices(self) -> list[torch.Tensor]:
        return [layer.weight for name, layer in self.layers.items() if name != "out"]

    def export_weights(self) -> dict[str, np.ndarray]:
        """Return the weights as the engine's numpy layers take them."""
        weights = {}
        for name, layer in self.layers.items():
            weights[f"{name}.weight"] = (
                (layer.weight.detach().cpu() * _get_scale(name)).permute(2, 3, 1, 0).numpy().copy()
            )
            weights[f"{name}.bias"] = layer.bias.detach().cpu().numpy().copy()
        return weights


def _get_scale(name: str) -> float:
    """The first layer absorbs the scaling of the int8 features."""
    return INPUT_SCALE if name == "stem" else 1
