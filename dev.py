"""Install Python, QGIS and every package on first use, then run a development command with them.

python3 dev.py demo [FILE]    classify FILE, or a generated sample, through QGIS Processing
python3 dev.py test           run the tests; further arguments go to pytest
python3 dev.py test --windows run the engine's tests on Windows Python, under Wine
python3 dev.py lint           run the linters
python3 dev.py package        write dist/semseg_plugin.zip
python3 dev.py --help         list the other commands
"""

import os
import sys

from development.environments import ENGINE, QGIS, ROOT, ensure_environment, get_activated_variables

if __name__ == "__main__":
    engine_prefix, qgis_prefix = ensure_environment(ENGINE), ensure_environment(QGIS)
    python = f"{engine_prefix}/bin/python"
    # QGIS's environment provides programs such as pdal. It stays inactive: its PROJ data does not match the engine's.
    variables = get_activated_variables(
        engine_prefix, PYTHONPATH=str(ROOT), PATH=f"{engine_prefix}/bin:{qgis_prefix}/bin:{os.environ['PATH']}"
    )
    os.execve(python, [python, "-m", "development", *sys.argv[1:]], variables)
