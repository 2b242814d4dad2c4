"""The desktop's startup script. Once the event loop runs, it runs the module that SEMSEG_RUN names."""

import json
import os
import runpy
import sys
import traceback

from qgis.PyQt.QtCore import QTimer


def run_and_exit() -> None:
    request = json.loads(os.environ["SEMSEG_RUN"])
    sys.path.append(request["root"])  # last, so that the plugin is the one from the zip
    sys.argv = [request["module"], *request["arguments"]]
    sys.excepthook = traceback.print_exception  # QGIS's hook blocks in a dialog, and with the default one PyQt aborts
    exit_code = 0
    try:
        runpy.run_module(request["module"], run_name="__main__")
    except SystemExit as exit_request:
        if isinstance(exit_request.code, str):
            print(exit_request.code, file=sys.stderr)
        exit_code = exit_request.code if isinstance(exit_request.code, int) else int(bool(exit_request.code))
    except BaseException:
        traceback.print_exc()
        exit_code = 1
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(exit_code)


QTimer.singleShot(0, run_and_exit)
