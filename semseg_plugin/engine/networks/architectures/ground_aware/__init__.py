"""Local and global structure with ground-aware attention (Jiang et al. 2022)."""

from .network import GroundAwareNetwork as NETWORK

__all__ = ["NETWORK"]
