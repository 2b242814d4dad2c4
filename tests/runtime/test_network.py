"""The proxy settings of QGIS in child processes. test_set_up.py covers the installers."""

import base64

import pytest

from semseg_plugin.runtime.network import get_job_network_variables, get_proxy_variables
from tests.in_qgis import read_classes, run_algorithm


@pytest.fixture(autouse=True)
def clear_proxy_variables(monkeypatch):
    for name in ("http_proxy", "https_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.mark.parametrize("is_excluded", [False, True])
def test_the_worker_follows_the_proxy_and_its_exclusions(is_excluded, http_server, set_proxy, labelled_path, tmp_path):
    origin, proxy = http_server(labelled_path.parent), http_server(labelled_path.parent)
    set_proxy(proxy.server_port, [origin.url] * is_excluded, User="DOMAIN\\name", Password="p@ss:/ word")
    url = f"{origin.url}/{labelled_path.name}"
    run_algorithm("remapclasses", INPUT=url, TABLE="2=64", OUTPUT=tmp_path / "out.laz")
    assert 64 in read_classes(tmp_path / "out.laz")
    if is_excluded:
        assert origin.requested_paths and not proxy.requested_paths
    else:
        assert set(proxy.requested_paths) == {url} and not origin.requested_paths
        assert base64.b64decode(proxy.proxy_credentials.split()[1]) == b"DOMAIN\\name:p@ss:/ word"


def test_both_exclusion_lists_and_the_inherited_one_are_passed_on(set_proxy, monkeypatch):
    monkeypatch.setenv("NO_PROXY", ".inherited.example")
    set_proxy(8080, ["https://mirror.example/simple", " "], ExcludedUrls=["http://tiles.example", "http://old.example"])
    excluded_hosts = set(get_proxy_variables()["no_proxy"].split(","))
    assert excluded_hosts == {"mirror.example", "tiles.example", "old.example", ".inherited.example"}


def test_the_system_proxy_and_its_bypass_rules_are_passed_on(set_proxy, monkeypatch):
    """On Linux, Qt reads the system's settings from these variables. Nothing is requested."""
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:3128")
    monkeypatch.setenv("no_proxy", "*.office.example")
    set_proxy(0, Type="DefaultProxy", Host="")
    variables = get_proxy_variables(["https://mirror.office.example/simple"])
    assert variables["HTTPS_PROXY"] == "http://127.0.0.1:3128"
    assert "mirror.office.example" in variables["NO_PROXY"].split(",")


def test_a_job_on_local_files_gets_no_proxy(set_proxy):
    assert not get_proxy_variables()
    set_proxy(8080)
    crs = 'PROJCRS["a",ID["b",1,URI["http://www.example.org/def"]]]'
    assert not get_job_network_variables({"input": [{"path": "/data/a.laz", "crs": crs}]})
    assert "HTTPS_PROXY" in get_job_network_variables({"input": [{"path": "/data/survey.vpc"}]})
