"""The worker's entry script. It imports this copy of the plugin, and none of the plugins in the same directory."""

import importlib.util
import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.version_info < (3, 12):  # SEMSEG_PYTHON can name any interpreter
        sys.exit(f"{sys.executable} is Python {sys.version.split()[0]}, which is too old for the engine.")
    script_directory = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != script_directory]
    spec = importlib.util.spec_from_file_location("semseg_plugin", script_directory.parent / "__init__.py")
    if spec and spec.loader:
        sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[spec.name])
    importlib.import_module("semseg_plugin.runtime.worker").main()
