"""DeepNet, the 3D convolutional baseline of Semantic3D (Hackel et al. 2017, section 3.3)."""

from .network import DeepNet as NETWORK

__all__ = ["NETWORK"]
