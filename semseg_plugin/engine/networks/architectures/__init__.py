"""The network architectures. To add one, write a module here that exports `NETWORK`, and add it to this table."""

from __future__ import annotations

DEFAULT_ARCHITECTURE = "sparse-unet"
ARCHITECTURES = {
    "sparse-unet": "Sparse U-Net",
    "msg-transformer": "PointNet++ MSG with transformer fusion",
    "pointnet2-msg": "PointNet++ MSG",
    "ground-aware": "Ground-aware attention",
    "ground-fcn": "Ground FCN (ground only)",
    "deepnet": "DeepNet (occupancy grids)",
    "image-baseline": "Image baseline (colour only)",
    "pointnet": "PointNet",
    "voxelnet-lite": "VoxelNet Lite",
    "randla-net": "RandLA-Net",
    "kpconv": "KPConv",
    "point-transformer": "Point Transformer",
}
