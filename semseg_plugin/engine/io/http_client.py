"""HTTP downloads with a timeout, bounded retries and cancellation. Their errors never contain the URL."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from http.client import responses
from io import BytesIO
from typing import BinaryIO

import requests

from ...core.cancellation import run_cancellable
from ...core.progress import Progress

TIMEOUT_SECONDS = 15.0
RETRY_DELAYS_SECONDS = (0.5, 1.5, 4.0)
_TRANSIENT_STATUS_CODES = (408, 429, 500, 502, 503, 504)
ByteRange = tuple[int, int]
"""Offset and size."""


class _TransientError(OSError):
    """A failure that a retry may resolve."""


class HttpClient:
    """Raises `OSError` for a failed request. Use it through `open_http_client`."""

    def __init__(self, session: requests.Session, progress: Progress) -> None:
        self.is_closed = False
        self._session = session
        self._progress = progress

    def download(self, url: str, file: BinaryIO) -> None:
        run_cancellable([partial(self._download_with_retries, url, file, None)], self._progress)

    def read(self, url: str) -> bytes:
        self.download(url, buffer := BytesIO())
        return buffer.getvalue()

    def read_ranges(self, url: str, byte_ranges: Sequence[ByteRange]) -> list[bytes]:
        buffers = [BytesIO() for _ in byte_ranges]
        calls = [
            partial(self._download_with_retries, url, *request) for request in zip(buffers, byte_ranges, strict=True)
        ]
        run_cancellable(calls, self._progress)
        return [buffer.getvalue() for buffer in buffers]

    def _download_with_retries(self, url: str, file: BinaryIO, byte_range: ByteRange | None) -> None:
        for delay in (0.0, *RETRY_DELAYS_SECONDS):
            time.sleep(delay)
            if self.is_closed:
                return None
            try:
                return self._download_once(url, file, byte_range)
            except _TransientError as error:
                cause = str(error)
        raise OSError(f"{cause}, after {len(RETRY_DELAYS_SECONDS) + 1} attempts")

    def _download_once(self, url: str, file: BinaryIO, byte_range: ByteRange | None) -> None:
        headers = {}
        if byte_range:
            headers = {"Range": f"bytes={byte_range[0]}-{sum(byte_range) - 1}", "Accept-Encoding": "identity"}
        file.seek(0)
        file.truncate()
        with (
            _translate_errors(),
            self._session.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response,
        ):
            if not response.ok:
                error_type = _TransientError if response.status_code in _TRANSIENT_STATUS_CODES else OSError
                raise error_type(
                    f"HTTP status {response.status_code} {responses.get(response.status_code, '')}".strip()
                )
            if byte_range and response.status_code != 206:
                raise OSError("the server does not support range requests, which `extent` requires")
            for data in response.iter_content(1 << 18):
                file.write(data)


@contextmanager
def open_http_client(progress: Progress) -> Iterator[HttpClient]:
    with requests.Session() as session:
        client = HttpClient(session, progress)
        try:
            yield client
        finally:
            client.is_closed = True


@contextmanager
def _translate_errors() -> Iterator[None]:
    """Replace the errors of requests, whose texts repeat parts of the URL."""
    try:
        yield
    except requests.exceptions.SSLError:
        raise OSError("the TLS handshake or the certificate verification failed") from None
    except requests.Timeout:
        raise _TransientError(f"timeout: no response within {TIMEOUT_SECONDS:g} s") from None
    except requests.exceptions.ProxyError:
        raise _TransientError("the connection to the proxy failed") from None
    except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
        raise _TransientError("the connection failed, was interrupted or reached its timeout") from None
    except (requests.RequestException, ValueError) as error:
        raise OSError(f"the request failed with {type(error).__name__}") from None


class RangeStream:
    """A remote file with the methods that laspy's COPC reader calls. laspy's own stream has no timeout."""

    def __init__(self, client: HttpClient, url: str) -> None:
        self._client = client
        self._url = url
        self._position = 0
        self._prefetched: dict[ByteRange, bytes] = {}

    def prefetch(self, byte_ranges: Sequence[ByteRange]) -> None:
        """Download `byte_ranges` concurrently, for the next calls of `read`."""
        self._prefetched = dict(zip(byte_ranges, self._client.read_ranges(self._url, byte_ranges), strict=True))

    def read(self, size: int) -> bytes:
        if not size:
            return b""
        byte_range = (self._position, size)
        data = self._prefetched.pop(byte_range, None) or self._client.read_ranges(self._url, [byte_range])[0]
        if len(data) != size:
            raise OSError(f"the file is truncated: expected {size} bytes at offset {self._position}, got {len(data)}")
        self._position += size
        return data

    def seek(self, position: int) -> None:
        self._position = position

    def tell(self) -> int:
        return self._position
