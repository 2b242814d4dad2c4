from dataclasses import replace

import pytest

from semseg_plugin.engine.networks.architectures.sparse_unet import SparseUNet


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    """Train the default network on two small crops per step, with unchanged layers and step counts."""
    get_default = SparseUNet.optimizer_config.fget
    small = property(lambda network: replace(get_default(network), crops_per_batch=2, crop_points=600))
    monkeypatch.setattr(SparseUNet, "optimizer_config", small)
