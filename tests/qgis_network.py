"""Fixtures for the network settings of QGIS."""

import subprocess
from contextlib import ExitStack, contextmanager

import pytest
from qgis.core import QgsApplication, QgsNetworkAccessManager, QgsSettings
from qgis.PyQt.QtNetwork import QSslCertificate

from tests.file_server import serve_directory


@pytest.fixture
def http_server(tmp_path_factory):
    """Return a function that starts a file server. By default it has no files."""
    with ExitStack() as stack:
        yield lambda directory=None, certificate_path=None: stack.enter_context(
            serve_directory(directory or tmp_path_factory.mktemp("empty"), certificate_path)
        )


@pytest.fixture
def set_proxy():
    """Return a function that configures a proxy on the loopback interface, as the Options dialog does."""

    def set_settings(port, no_proxy_urls=(), **settings):
        for name, value in {
            "Enabled": True,
            "Type": "HttpProxy",
            "Host": "127.0.0.1",
            "Port": port,
            **settings,
        }.items():
            QgsSettings().setValue(f"proxy/proxy{name}", value)
        QgsSettings().setValue("proxy/noProxyUrls", list(no_proxy_urls))

    yield set_settings
    QgsSettings().remove("proxy")
    QgsNetworkAccessManager.instance().setupDefaultProxyAndCache()


@pytest.fixture
def certificate_path(tmp_path):
    """A self-signed certificate for 127.0.0.1, with its key."""
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=Semseg test", "-keyout", "-"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=critical,CA:FALSE"]
    path = tmp_path / "server.pem"
    path.write_bytes(subprocess.run(command, capture_output=True, check=True).stdout)
    return path


@contextmanager
def trust_authority(certificate_path):
    """Import a certificate, as under Options, Authentication, Manage Certificates."""
    manager, (certificate,) = QgsApplication.authManager(), QSslCertificate.fromData(certificate_path.read_bytes())

    def apply_change(change):
        assert change(certificate) and manager.rebuildCaCertsCache() and manager.rebuildTrustedCaCertsCache()

    apply_change(manager.storeCertAuthority)
    try:
        yield
    finally:
        apply_change(manager.removeCertAuthority)
