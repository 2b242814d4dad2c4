"""Stalled and failing servers, lost Dask workers, and credentials in addresses. All servers are on loopback."""

import json
import threading
import traceback
from functools import partial
from http.server import ThreadingHTTPServer
from types import SimpleNamespace

import distributed
import pytest

from semseg_plugin import api
from semseg_plugin.core.messages import Message
from semseg_plugin.core.progress import Progress
from semseg_plugin.core.source import PointCloudSource
from semseg_plugin.engine.io import http_client
from semseg_plugin.engine.pipeline import executors
from tests.clouds import ORIGIN, RecordingListener, generate_house_scene, read_classes, write_las
from tests.engine.io.test_remote import RangeRequestHandler

EXTENT = [*(ORIGIN[:2] - 1), *(ORIGIN[:2] + 41)]
INPUTS = pytest.mark.parametrize(("name", "extent"), [("a.copc.laz", None), ("a.copc.laz", EXTENT), ("ept.json", None)])


@pytest.fixture(scope="module")
def served_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("served")
    node = write_las(directory / "ept-data" / "0-0-0-0.laz", generate_house_scene()[0], crs=32631)
    api.remap_classes(node, directory / "a.copc.laz", table="0=1")
    schema = [{"name": axis, "type": "signed", "size": 4, "scale": 0.01} for axis in "XYZ"]
    description = {"bounds": [*ORIGIN, *ORIGIN + 40], "dataType": "laszip", "schema": schema}
    (directory / "ept.json").write_text(json.dumps(description))
    (directory / "ept-hierarchy").mkdir()
    (directory / "ept-hierarchy" / "0-0-0-0.json").write_text('{"0-0-0-0": 4000}')
    return directory


@pytest.fixture
def server(served_directory, monkeypatch):
    """`server.get_fault(request_number)` returns a status code, "stall", "disconnect" or None."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(http_client, "RETRY_DELAYS_SECONDS", (0, 0))
    state, released = SimpleNamespace(paths=[], get_fault=lambda _: None), threading.Event()

    class Handler(RangeRequestHandler):
        def do_GET(self):
            state.paths.append(self.path)
            fault = state.get_fault(len(state.paths))
            if fault == "stall":
                released.wait()
            elif fault == "disconnect":
                self.send_response(206 if "Range" in self.headers else 200)
                self.send_header("Content-Length", "100000")
                self.end_headers()
                self.wfile.write(b"partial")
            elif fault:
                self.send_error(fault)
            else:
                super().do_GET()

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=served_directory)) as http_server:
        threading.Thread(target=http_server.serve_forever, args=(0.02,)).start()
        state.get_url = lambda name: f"http://user:secret@127.0.0.1:{http_server.server_port}/{name}?token=secret"
        yield state
        released.set()
        http_server.shutdown()


@INPUTS
@pytest.mark.parametrize("fault", [503, "disconnect"])
def test_transient_errors_are_retried_with_the_token(server, tmp_path, name, extent, fault):
    server.get_fault = lambda number: fault if number % 2 else None
    output, log = tmp_path / "out.las", RecordingListener()
    api.remap_classes(server.get_url(name), output, table="0,1=2", extent=extent, listener=log)
    assert read_classes(output).tolist() == [2] * 4000
    assert all(path.endswith("?token=secret") for path in server.paths)
    assert "secret" not in log and b"secret" not in output.read_bytes()


@INPUTS
@pytest.mark.parametrize(
    ("fault", "cause", "request_count"), [("stall", "timeout", 3), (503, "503", 3), (403, "403", 1)]
)
def test_a_persistent_fault_ends_without_credentials(
    server, tmp_path, monkeypatch, name, extent, fault, cause, request_count
):
    monkeypatch.setattr(http_client, "TIMEOUT_SECONDS", 0.2 if fault == "stall" else 15)
    server.get_fault = lambda _: fault
    with pytest.raises(api.SemsegError, match=cause) as raised:
        api.remap_classes(server.get_url(name), tmp_path / "out.laz", table="0=2", extent=extent)
    assert len(server.paths) == request_count and "secret" not in "".join(traceback.format_exception(raised.value))


@INPUTS
def test_cancel_interrupts_a_stalled_request(server, tmp_path, name, extent):
    server.get_fault = lambda _: "stall"
    listener = RecordingListener(lambda _: bool(server.paths))
    with pytest.raises(api.Cancelled):
        api.remap_classes(server.get_url(name), tmp_path / "out.laz", table="0=2", extent=extent, listener=listener)
    assert len(server.paths) == 1 and not list(tmp_path.iterdir())


def test_the_files_of_a_local_ept_are_protected(served_directory):
    with pytest.raises(api.SemsegError, match="also an input"):
        api.remap_classes(served_directory, served_directory / "ept-data" / "0-0-0-0.laz", table="0=2")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("https://user:secret@host/a.laz?token=secret", "https://host/a.laz"),
        ("https://secret@host:8080/a b.laz?mail=a@b&token=secret", "https://host:8080/a b.laz"),
        ("https://user:se/cr#et@host/a.laz#secret", "https://host/a.laz"),
        ("https:\\user:secret@host\\a.laz", "https:\\host\\a.laz"),
        ("tls://user:p@secret@host:8786", "tls://host:8786"),
        ("C:\\a@b\\tile#1.laz", "C:\\a@b\\tile#1.laz"),
        ("/data/a@b/why?.laz", "/data/a@b/why?.laz"),
    ],
)
def test_messages_and_names_omit_credentials(text, expected):
    assert str(Message("{path}", path=text)) == str(PointCloudSource(text)) == expected
    assert "secret" not in PointCloudSource(text).qualified_name


def test_an_invalid_scheduler_address_is_reported_without_its_password():
    address = "unknown://user:" + "secret@127.0.0.1:1"
    with (
        pytest.raises(api.SemsegError, match="Cannot reach") as raised,
        executors.create_executor(address, 1, Progress()),
    ):
        pass
    assert "secret" not in "".join(traceback.format_exception(raised.value))


def test_the_loss_of_every_dask_worker_ends_the_run(monkeypatch):
    monkeypatch.setattr(executors, "WORKER_TIMEOUT_SECONDS", 0.1)
    options = {"processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster,
        executors.create_executor(cluster.scheduler_address, 1, Progress()) as executor,
    ):
        assert executor.run_tasks([bool], [1], Progress()) == [True]
        cluster.scale(0)
        cluster.sync(cluster._correct_state)
        with pytest.raises(api.SemsegError, match="Lost every Dask worker"):
            executor.run_tasks([bool], [1], Progress())
