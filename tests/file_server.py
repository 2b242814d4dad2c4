"""A file server on the loopback interface, which records its requests."""

import http.server
import ssl
import threading
from contextlib import contextmanager
from functools import partial
from urllib.parse import urlsplit


class _RecordingHandler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requested_paths.append(self.path)
        self.server.proxy_credentials = self.headers["Proxy-Authorization"]
        self.path = urlsplit(self.path).path  # as a proxy, it serves the same files
        super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def serve_directory(directory, certificate_path=None):
    """With `certificate_path`, a PEM file that includes the key, the server uses TLS."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), partial(_RecordingHandler, directory=directory)) as server:
        if certificate_path:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate_path)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.url = f"{'https' if certificate_path else 'http'}://127.0.0.1:{server.server_port}"
        server.requested_paths = []
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
