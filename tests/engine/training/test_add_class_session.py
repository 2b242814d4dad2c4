"""The preview of the Add class page."""

import numpy as np

from semseg_plugin.core.bundled_models import BUNDLED_NETWORKS, get_bundled_model_path
from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.training.add_class.session import AddClassSession
from tests.clouds import create_box_feature, create_feature_collection, generate_house_scene, write_las


def test_the_preview_of_another_tile_uses_the_fitted_voxel_size(tmp_path):
    def create_boxes(*bounds):
        return create_feature_collection(create_box_feature(*bounds))

    (tmp_path / "tiles").mkdir()
    write_las(tmp_path / "tiles" / "sparse.laz", generate_house_scene()[0])
    write_las(tmp_path / "tiles" / "dense.laz", generate_house_scene(20_000, 20)[0] + np.array([2000, 0, 0]))
    session = AddClassSession(tmp_path, Progress())
    session.open_cloud({"path": str(tmp_path / "tiles")}, str(get_bundled_model_path(BUNDLED_NETWORKS["airborne"])))
    for west in (0, 2000):
        session.compute_preview(create_boxes(west, 0, west + 20, 20), create_boxes(2, 2, 10, 10), None)
        assert session._learner._windows.voxel_size == session._fitted.added_class.voxel_size == 1
