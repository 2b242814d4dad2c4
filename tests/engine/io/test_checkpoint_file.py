"""The land cover of checkpoints."""

from semseg_plugin.core.progress import Progress
from semseg_plugin.engine.io.checkpoint_file import read_checkpoints
from semseg_plugin.engine.io.coordinate_frame import CoordinateFrame


def test_a_place_name_is_not_a_land_cover(tmp_path):
    rows = ["Tallahassee-01,open", "WOODLAND_3,open", "Vegas1,Tallahassee", "NVA1,forest"]
    rows += ["VVA01,open", "Cabaret,forested", "P7,tall grass", "P8,Vegetated"]
    (tmp_path / "points.csv").write_text("name,cover,x,y,z\n" + "".join(f"{row},1,2,3\n" for row in rows))
    checkpoints = read_checkpoints(tmp_path / "points.csv", [], None, CoordinateFrame(), Progress())
    assert checkpoints.is_vegetated.tolist() == [False] * 4 + [True] * 4
