"""The whole object around one point: a wire, a roof or a tree, by region growing on the local shape.

Apart from the ground, classes are not used, because the object is usually selected to correct them.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import ndimage, sparse

from ..features.names import COVARIANCE_FEATURES
from ..features.shape import ShapeFeatureExtractor
from ..geometry.voxels import VoxelGrid
from ..terrain.interpolation import fill_holes
from .crowns import segment_crowns
from .tree_tops import CELL_SIZE, MIN_HEIGHT, find_tree_tops

_VOXEL_SIZE = 0.3  # metres; evens out the scan pattern, and bounds the work in dense scans
_NEIGHBOUR_COUNT = 10
_MAX_GAP = 3.0  # metres between neighbours
_MAX_ROUGHNESS = 0.07  # metres, the standard deviation from the local plane
_MAX_SURFACE_VERTICALITY = 0.6  # a slope of 66 degrees
_MIN_WIRE_LINEARITY = 0.85
_MAX_WIRE_SLOPE = 0.7
_WIRE_RADIUS, _MAX_WIRE_GAP = 0.4, 15.0  # metres
_MAX_RIDGE_SLOPE, _MAX_RIDGE_WIDTH = 1.2, 1.2
_MAX_SMALL_OBJECT_RADIUS = 4.0  # metres; bounds an object that is no wire, surface or tree, such as a shrub
_MAX_STEP = 0.15  # metres, in addition to the slope, between neighbours on a surface


@dataclass(frozen=True)
class _NeighbourGraph:
    """(n, 3) float32 voxel centroids, and (n, k) int32 neighbours in which a missing one is the voxel itself."""

    xyz: np.ndarray
    neighbours: np.ndarray

    def grow_region(self, seed_index: int, is_member: np.ndarray, is_edge: np.ndarray | bool = True) -> np.ndarray:
        """Return the (n,) bool component of `seed_index`, among the members joined by the (n, k) edges `is_edge`."""
        rows, ranks = np.nonzero(is_edge & is_member[:, None] & is_member[self.neighbours])
        edges = (np.ones(len(rows), bool), (rows, self.neighbours[rows, ranks]))
        _, labels = sparse.csgraph.connected_components(sparse.csr_array(edges, shape=(len(self.xyz),) * 2), False)
        return labels == labels[seed_index]

    def dilate_region(self, region: np.ndarray, is_edge: np.ndarray | bool = True) -> np.ndarray:
        return region | (region[self.neighbours] & is_edge).any(axis=1)

    def compute_edge_lengths(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the (n, k) float32 horizontal and vertical distance to each neighbour."""
        dx, dy, dz = (axis[self.neighbours] - axis[:, None] for axis in map(np.ascontiguousarray, self.xyz.T))
        return np.sqrt(dx * dx + dy * dy), np.abs(dz)


def find_object(xyz: np.ndarray, seed_index: int, is_ground: np.ndarray) -> np.ndarray:
    """Return the (n,) bool mask of the object that contains the point `seed_index`.

    `xyz` is (n, 3) float32 in metres. The points of (n,) bool `is_ground` are excluded, unless the seed is one of them.
    """
    indices = np.arange(len(xyz)) if is_ground[seed_index] else np.flatnonzero(~is_ground)
    voxels = VoxelGrid.from_points(xyz[indices], (0.0, 0.0), _VOXEL_SIZE)
    seed = int(voxels.voxel_indices[indices.searchsorted(seed_index)])
    extractor = ShapeFeatureExtractor(voxels.centroids, _NEIGHBOUR_COUNT, _MAX_GAP, _MAX_GAP)
    features, neighbours = extractor.compute_features(columns=len(COVARIANCE_FEATURES))
    total_variance, linearity, curvature, verticality = features[:, [0, 5, 6, 8]].T
    is_neighbour = neighbours >= 0
    graph = _NeighbourGraph(voxels.centroids, np.where(is_neighbour, neighbours, np.arange(len(voxels))[:, None]))
    run, rise = graph.compute_edge_lengths()
    is_smooth = (total_variance * curvature < _MAX_ROUGHNESS**2) & (is_neighbour.sum(axis=1) > 3)
    is_wire = (linearity > _MIN_WIRE_LINEARITY) & (rise.sum(axis=1) < _MAX_WIRE_SLOPE * run.sum(axis=1))
    is_surface = is_smooth & (verticality < _MAX_SURFACE_VERTICALITY)
    patch = graph.neighbours[graph.neighbours[seed]].ravel()  # two rings of neighbours, with repetitions

    def find_seed(is_member: np.ndarray) -> int:
        return int(patch[is_member[patch]][0])

    if is_wire[patch].mean() > 0.6:
        region = _follow_wire(graph.xyz, graph.neighbours[find_seed(is_wire)], is_wire)
    elif is_surface[patch].mean() > 0.5:
        tilt = np.sqrt(np.maximum(1 / np.maximum(1 - verticality, 1 - _MAX_SURFACE_VERTICALITY) ** 2 - 1, 0))
        is_edge = rise < np.maximum(tilt[:, None], tilt[graph.neighbours]) * run + _MAX_STEP
        is_gentle = (rise < _MAX_RIDGE_SLOPE * run + _MAX_STEP) & (run < _MAX_RIDGE_WIDTH)
        # A ridge is not smooth, but it has smooth neighbours, and joins the faces of a roof.
        is_member = is_surface | ((is_surface[graph.neighbours] & is_gentle).sum(axis=1) >= 2)
        is_edge = np.where(is_surface[:, None] & is_surface[graph.neighbours], is_edge, is_gentle)
        region = graph.grow_region(find_seed(is_surface), is_member, is_edge)
        region = graph.dilate_region(region, is_gentle)  # the eaves
    else:
        # Flat regions are roofs, or ground that is not classified.
        is_member = is_surface[graph.neighbours].mean(axis=1) < 0.8
        is_member[seed] = True
        is_close = np.hypot(*(graph.xyz[:, :2] - graph.xyz[seed, :2]).T) < _MAX_SMALL_OBJECT_RADIUS
        region = _isolate_crown(graph, seed, graph.grow_region(seed, is_member & is_close), is_member, xyz)
    region[seed] = True
    is_object = np.zeros(len(xyz), bool)
    is_object[indices] = region[voxels.voxel_indices]
    return is_object


def _follow_wire(xyz: np.ndarray, indices: np.ndarray, is_linear: np.ndarray) -> np.ndarray:
    """Return the (n,) bool voxels of one span, by extrapolating a parabola from the voxels `indices` across gaps."""
    indices, length = np.unique(indices), 0.0
    region = np.isin(np.arange(len(xyz)), indices)
    while len(indices) > 3:
        centre = xyz[indices].mean(axis=0)
        along, across = ((xyz[:, :2] - centre[:2]) @ np.linalg.eigh(np.cov(xyz[indices, :2].T))[1][:, ::-1]).T
        if np.ptp(along[indices]) < length + _VOXEL_SIZE:
            break
        length = np.ptp(along[indices])
        profile = np.polynomial.Polynomial.fit(along[indices], xyz[indices, 2], 2 if length > _MAX_WIRE_GAP else 1)
        gap = min(length, _MAX_WIRE_GAP)
        region = (along > along[indices].min() - gap) & (along < along[indices].max() + gap)
        region &= np.hypot(across, xyz[:, 2] - profile(along)) < _WIRE_RADIUS
        indices = np.flatnonzero(region & is_linear)
    return region


def _isolate_crown(
    graph: _NeighbourGraph, seed: int, component: np.ndarray, is_member: np.ndarray, all_xyz: np.ndarray
) -> np.ndarray:
    """Return the (n,) bool voxels of the tree at `seed`, or else those of its `component` outside all crowns."""
    origin = all_xyz[:, :2].min(axis=0)
    all_cells, cells = (
        tuple(((xyz[:, :2] - origin) / CELL_SIZE).astype(np.intp).T[::-1]) for xyz in (all_xyz, graph.xyz)
    )
    shape = (int(all_cells[0].max()) + 2, int(all_cells[1].max()) + 2)
    min_z, canopy = np.full(shape, np.inf, np.float32), np.full(shape, -np.inf, np.float32)
    np.minimum.at(min_z, all_cells, all_xyz[:, 2])
    min_z = ndimage.minimum_filter(min_z, 11)
    terrain = fill_holes(np.where(np.isinf(min_z), np.float32(np.nan), min_z))
    np.maximum.at(canopy, (cells[0][is_member], cells[1][is_member]), graph.xyz[is_member, 2])
    canopy[canopy - terrain < MIN_HEIGHT] = np.nan
    heights = canopy - terrain
    if np.isnan(heights).all():
        return component
    labels = segment_crowns(heights, np.zeros(shape, bool), find_tree_tops(canopy, heights))
    if not (label := labels[cells[0][seed], cells[1][seed]]):
        return component & (labels[cells] == 0)
    crown = labels == label
    crown |= ndimage.binary_dilation(crown, iterations=2) & (labels == 0)  # the low branches at its rim
    return crown[cells] & is_member


def load_object_kernels() -> None:
    """Run `find_object` on a small random cloud, which compiles or loads every kernel that it uses."""
    xyz = np.random.default_rng(0).random((200, 3), np.float32) * 5
    find_object(xyz, 0, np.zeros(len(xyz), bool))
