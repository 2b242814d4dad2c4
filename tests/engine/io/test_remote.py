"""EPT, and COPC by URL, from a server on loopback."""

import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import laspy
import numpy as np
import pytest

from semseg_plugin import api
from tests.clouds import ORIGIN, generate_house_scene, read_classes, write_las


class RangeRequestHandler(SimpleHTTPRequestHandler):
    def do_GET(self):
        range_match = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        if not range_match:
            return super().do_GET()
        data = Path(self.translate_path(self.path)).read_bytes()[int(range_match[1]) : int(range_match[2]) + 1]
        self.send_response(206)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def server_url(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(RangeRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_copc_by_url_whole_and_within_an_extent(server_url, tmp_path):
    xyz, is_roof = generate_house_scene()
    api.remap_classes(write_las(tmp_path / "in.laz", xyz, crs=32631), tmp_path / "in.copc.laz", table="0=1")
    api.classify_ground(f"{server_url}/in.copc.laz?token=1", tmp_path / "whole.laz")
    assert (read_classes(tmp_path / "whole.laz") == 1).sum() == is_roof.sum()
    extent = [*(ORIGIN[:2] - 1), *(ORIGIN[:2] + 10.005)]
    api.classify_ground(f"{server_url}/in.copc.laz", tmp_path / "part.laz", extent=extent)
    assert read_classes(tmp_path / "part.laz").tolist() == [2] * (xyz[:, :2] < extent[2:]).all(axis=1).sum()
    assert laspy.read(tmp_path / "part.laz").header.parse_crs().to_epsg() == 32631


def test_a_missing_url_is_named_without_its_token(server_url, tmp_path):
    with pytest.raises(api.SemsegError, match=r"missing\.copc\.laz.*404") as caught:
        api.classify_ground(f"{server_url}/missing.copc.laz?token=hidden", tmp_path / "out.laz")
    assert "hidden" not in str(caught.value)


def test_ept_by_url(server_url, tmp_path):
    xyz, is_roof = generate_house_scene()
    write_las(tmp_path / "ept-data" / "0-0-0-0.laz", xyz, 1, intensity=9)
    (tmp_path / "ept-hierarchy").mkdir()
    (tmp_path / "ept-hierarchy" / "0-0-0-0.json").write_text(json.dumps({"0-0-0-0": len(xyz)}))
    schema = [
        {"name": axis, "type": "signed", "size": 4, "scale": 0.01, "offset": offset}
        for axis, offset in zip("XYZ", ORIGIN, strict=True)
    ]
    (tmp_path / "ept.json").write_text(
        json.dumps({"bounds": [*ORIGIN, *ORIGIN + 40], "dataType": "laszip", "schema": schema})
    )
    api.classify_ground(f"{server_url}/ept.json", tmp_path / "out.laz")
    cloud = laspy.read(tmp_path / "out.laz")
    np.testing.assert_allclose(cloud.xyz, xyz, rtol=0, atol=1e-6)
    assert (cloud.intensity == 9).all() and (cloud.classification == np.where(is_roof, 1, 2)).all()


def test_every_sample_ept_is_read(data_directory, classify_tool, tmp_path):
    directories = sorted((data_directory / "formats").glob("ept_*"))
    assert len(directories) == 4
    for directory in directories:
        ept = json.loads((directory / "ept.json").read_text())
        classify_tool(directory, tmp_path / "out.laz")
        header = laspy.read(tmp_path / "out.laz").header
        assert header.point_count == ept["points"]
        np.testing.assert_allclose([*header.mins, *header.maxs], ept["boundsConforming"], rtol=0, atol=2)
