"""Running a module inside the QGIS desktop, with a new profile in which the built zip is installed."""

from __future__ import annotations

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from .environments import CACHE, QGIS, ROOT, EnvironmentSpec, ensure_environment, get_activated_variables
from .package import PACKAGE_NAME, build_zip, copy_kernel_cache, sync_from_zip

# Disable network requests for news and updates, and modal prompts.
_SETTINGS = """\
[PythonPlugins]
processing=true
{enabled}
MetaSearch=false
db_manager=false
grassprovider=false

[core]
NewsFeed\\httpsfeedqgisorg\\disabled=true

[app]
news-feed\\items\\httpsfeedqgisorg\\disabled=true

[fonts]
downloadMissingFonts=false

[plugins]
automatically-check-for-updates=false

[qgis]
checkVersion=false
askToSaveProjectChanges=false
projOpenAtLaunch=3
"""


def get_display_variables(required: bool = False) -> dict[str, str]:
    """The variables that give the desktop a real window, if there is a display. QGIS 3.40 crashes without one."""
    if required and not os.environ.get("DISPLAY"):
        sys.exit("QGIS 3.40 needs a display. Put xvfb-run before the command.")
    return {"DISPLAY": os.environ["DISPLAY"], "QT_QPA_PLATFORM": "xcb"} if os.environ.get("DISPLAY") else {}


def get_qgis_variables(spec: EnvironmentSpec) -> dict[str, str]:
    """The environment variables for the QGIS of `spec`, with this Python as its worker."""
    return {"SEMSEG_PYTHON": sys.executable, **get_activated_variables(ensure_environment(spec))}


def run_module(
    module: str, arguments: Sequence[str], spec: EnvironmentSpec = QGIS, install_plugin: bool = True, **variables: str
) -> int:
    """Like `python -m`, in the QGIS of the environment `spec`. SEMSEG_ZIP tells the module where the zip is.

    The desktop has no window, unless `variables` include those of `get_display_variables`.
    """
    with tempfile.TemporaryDirectory(prefix="semseg-") as config_directory:
        archive = build_zip(Path(config_directory))
        profile = Path(config_directory, "profiles", "default")
        (profile / "python" / "plugins").mkdir(parents=True)
        (profile / "QGIS").mkdir()
        (profile / "QGIS" / "QGIS3.ini").write_text(_SETTINGS.format(enabled=f"{PACKAGE_NAME}=true" * install_plugin))
        if install_plugin:
            plugins_directory = CACHE / f"plugin-{hashlib.sha256(str(ROOT).encode()).hexdigest()[:8]}"
            sync_from_zip(archive, plugins_directory)
            copy_kernel_cache(plugins_directory / PACKAGE_NAME)
            (profile / "python" / "plugins" / PACKAGE_NAME).symlink_to(plugins_directory / PACKAGE_NAME)
        environment = {
            **get_qgis_variables(spec),
            "DISPLAY": "",  # QGIS requires the variable, even where it draws offscreen
            "QT_QPA_PLATFORM": "offscreen",
            "QT_LOGGING_RULES": "default.warning=false",
            "XDG_RUNTIME_DIR": config_directory,
            "QGIS_CUSTOM_CONFIG_PATH": config_directory,
            "SEMSEG_ZIP": str(archive),
            "SEMSEG_RUN": json.dumps({"root": str(ROOT), "module": module, "arguments": list(arguments)}),
            **variables,
        }
        script = str(Path(__file__).with_name("inside_qgis.py"))
        command = ["qgis", "--nologo", "--noversioncheck", "--profiles-path", config_directory, "--code", script]
        return subprocess.run(command, env=environment, cwd=ROOT).returncode
