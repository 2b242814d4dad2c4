"""The text of Copy diagnostics. It is in English, for the issue tracker."""

from __future__ import annotations

import os
import platform
import re
import time
from collections import deque
from pathlib import Path
from urllib.parse import unquote, urlsplit

from qgis.core import Qgis
from qgis.PyQt.QtCore import PYQT_VERSION_STR, QSysInfo, qVersion
from qgis.utils import pluginMetadata

from ..core.errors import SemsegError
from ..core.messages import Message
from ..core.progress import Listener
from ..core.redaction import redact_text, remove_directories
from .client import run_in_worker
from .commands import DESCRIBE_ENGINE
from .cpu_fallback import get_fallback_reason
from .graphics_cards import query_nvidia_cards
from .interpreters import find_interpreter
from .network import get_proxy_variables
from .private_environment import get_root_directory
from .user_profile import USER_PROFILE

_PRIVATE_VARIABLE = re.compile(r"^(USER|USERNAME|LOGNAME|USERDOMAIN|COMPUTERNAME)$|(TOKEN|SECRET|PASSWORD|_KEY)$")
_last_error: deque[Message] = deque(maxlen=1)


def record_error(message: Message) -> None:
    """Keep `message` as the last error, until QGIS exits."""
    _last_error.append(Message("{time}: {error}", time=time.strftime("%Y-%m-%d %H:%M:%S"), error=message))


def collect_diagnostics(listener: Listener) -> str:
    """It starts the engine to ask for its versions and device, which takes seconds."""
    proxy = urlsplit(get_proxy_variables().get("HTTPS_PROXY", ""))
    private_values = [value for name, value in os.environ.items() if _PRIVATE_VARIABLE.search(name.upper())]
    private_values += [Path.home().name, platform.node(), unquote(proxy.username or ""), unquote(proxy.password or "")]
    cards = query_nvidia_cards()
    fields: dict[str, object] = {
        "Semseg": pluginMetadata(__name__.partition(".")[0], "version"),
        "QGIS": f"{Qgis.version()}, Python {platform.python_version()}, Qt {qVersion()}, PyQt {PYQT_VERSION_STR}",
        "System": f"{QSysInfo.prettyProductName()}, {platform.machine()}, {os.cpu_count()} logical processors",
        "Locale": USER_PROFILE.locale,
        "Proxy": f"{proxy.scheme}{', with authentication' if proxy.username else ''}" or "none",
        "NVIDIA cards": "; ".join("{}, compute capability {}, driver {}".format(*card) for card in cards or ())
        or ("no driver" if cards is None else "none reported by the driver"),
        **_describe_engine(listener),
        "Last error": _last_error[0] if _last_error else "none",
    }
    # Only messages contain paths and other text from the user's computer.
    return "".join(
        f"{name}: {redact_text(str(remove_directories(value)), private_values)}\n"
        if isinstance(value, Message)
        else f"{name}: {value}\n"
        for name, value in fields.items()
    )


def _describe_engine(listener: Listener) -> dict[str, object]:
    warning_collector = _WarningCollector(listener)
    try:
        python = find_interpreter()
        engine = run_in_worker(DESCRIBE_ENGINE, {}, warning_collector, python=python)
    except SemsegError as error:
        return {"Engine": error.message}
    origin = "from Set up" if python.is_relative_to(get_root_directory()) else "from SEMSEG_PYTHON or the setting"
    reason = get_fallback_reason(python) or warning_collector.last_warning
    return {
        "Engine": f"Python {engine['python']}, {origin}",
        "Packages": ", ".join(f"{name} {version or 'not installed'}" for name, version in engine["packages"].items()),
        "Device": Message("{cause}", cause=engine["device"]),
        **({"GPU not used": reason} if reason else {}),
    }


class _WarningCollector(Listener):
    def __init__(self, parent_listener: Listener) -> None:
        self.last_warning: Message | None = None
        self._parent_listener = parent_listener

    def logged(self, message: Message, warning: bool) -> None:
        if warning:
            self.last_warning = message

    def is_cancelled(self) -> bool:
        return self._parent_listener.is_cancelled()
