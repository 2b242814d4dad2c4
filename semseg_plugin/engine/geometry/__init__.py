"""Point clouds, bounds, grids, voxels, neighbour search and parallel kernels."""
