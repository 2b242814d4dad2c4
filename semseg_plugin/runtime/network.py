"""The proxy and the trusted certificates of QGIS, as environment variables for child processes."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from qgis.core import QgsApplication, QgsNetworkAccessManager, QgsProcessingUtils
from qgis.PyQt.QtCore import QUrl
from qgis.PyQt.QtNetwork import QNetworkProxy, QNetworkProxyQuery

_SCHEMES = {
    QNetworkProxy.ProxyType.HttpProxy: "http",
    QNetworkProxy.ProxyType.HttpCachingProxy: "http",
    QNetworkProxy.ProxyType.Socks5Proxy: "socks5h",
}
# Represents the internet hosts that a child contacts, in a query of the proxy rules. It is never requested.
_INTERNET_URL = "https://example.org/"
_CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "PIP_CERT")


def get_network_variables(urls: Iterable[str] = ()) -> dict[str, str]:
    """`urls` are those that the child is known to request. The proxy rules are evaluated for each."""
    return {**get_proxy_variables(urls), **get_certificate_variables()}


def get_job_network_variables(values: Mapping[str, Any]) -> dict[str, str]:
    """Empty for a job on local files, since an automatic proxy configuration can take seconds. A VPC may list URLs."""
    text = json.dumps(values, default=str, ensure_ascii=False)
    urls = re.findall(r'(?<!\\)"(https?://[^"]+)"', text, re.IGNORECASE)  # whole values, not the URIs inside a WKT
    return get_network_variables(urls) if urls or re.search(r'\.vp[cz]"', text, re.IGNORECASE) else {}


def get_proxy_variables(urls: Iterable[str] = ()) -> dict[str, str]:
    """QGIS resolves its own proxy, the system's or a PAC script. Empty if it would connect directly."""
    network_manager = QgsNetworkAccessManager.instance()
    network_manager.setupDefaultProxyAndCache()  # each thread has its own instance, which may predate the settings
    factory = network_manager.proxyFactory()
    proxies = {url: factory.queryProxy(QNetworkProxyQuery(QUrl(url)))[0] for url in (*urls, _INTERNET_URL)}
    direct_urls = [url for url, proxy in proxies.items() if proxy.type() not in _SCHEMES or not proxy.hostName()]
    proxy = next((proxy for url, proxy in proxies.items() if url not in direct_urls), None)
    if proxy is None:
        return {}
    account = proxy if proxy.user() else network_manager.fallbackProxy()
    credentials = f"{quote(account.user(), safe='')}:{quote(account.password(), safe='')}@" if account.user() else ""
    proxy_url = f"{_SCHEMES[proxy.type()]}://{credentials}{proxy.hostName()}:{proxy.port()}"
    excluded_urls = [*network_manager.noProxyList(), *network_manager.excludeList(), *direct_urls]
    excluded_hosts = [QUrl.fromUserInput(url.strip()).host() for url in excluded_urls]
    excluded_hosts += (os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")).split(",")
    no_proxy = ",".join(dict.fromkeys(filter(None, excluded_hosts)))
    variables = {"HTTP_PROXY": proxy_url, "HTTPS_PROXY": proxy_url, "NO_PROXY": no_proxy}
    return {key: value for name, value in variables.items() for key in (name, name.lower())}


def get_certificate_variables() -> dict[str, str]:
    """Name one file with the authorities that QGIS trusts, which include the system's, and the inherited ones.

    OSGeo4W sets SSL_CERT_FILE to a list of public authorities. uv then ignores the system's store, which is where the
    authority of a proxy that inspects TLS is installed.
    """
    inherited_paths = {os.environ.get(name, "") for name in _CERTIFICATE_VARIABLES}
    bundles = [Path(path).read_bytes() for path in sorted(inherited_paths) if os.path.isfile(path)]
    bundles.append(bytes(QgsApplication.authManager().trustedCaCertsPemText()))
    certificates = re.findall(rb"-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----", b"".join(bundles))
    if not certificates:
        return {}
    path = QgsProcessingUtils.generateTempFilename("certificates.pem")
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(b"\n".join([*dict.fromkeys(certificates), b""]))
    return dict.fromkeys(_CERTIFICATE_VARIABLES, path)
