"""The main module of a `DataLoader` worker. It imports this copy of the plugin, which may not be on `sys.path`."""

import atexit
import os
import signal
import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

if __name__ == "__mp_main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole process group; the parent handles it
    atexit.register(os._exit, 0)  # tearing down torch would delay the parent, which waits for its workers
    package_directory = Path(__file__).resolve().parents[2]
    spec = spec_from_file_location("semseg_plugin", package_directory / "__init__.py")
    if spec and spec.loader:
        sys.modules[spec.name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[spec.name])
