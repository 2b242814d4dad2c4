"""The commands of dev.py, which runs this module in the engine's environment."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from . import api_stub, checks, desktop, metadata_settings, package, reference, translations, wine
from .environments import OLDEST_QGIS, QGIS, ROOT


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 dev.py")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    demo = commands.add_parser("demo", help="classify FILE, or a generated sample, through QGIS Processing")
    demo.add_argument("file", nargs="?", type=Path, metavar="FILE")
    demo.add_argument("--folder", type=Path, default=ROOT / "demo", help="the output directory")
    test = commands.add_parser("test", help="run the tests; further arguments go to pytest")
    test.add_argument("--oldest-qgis", action="store_true", help="run those that need QGIS, in QGIS 3.40")
    test.add_argument("--windows", action="store_true", help="run the engine's on Windows Python, under Wine")
    test.add_argument("--quick", action="store_true", help="with --windows: only tests/platforms, without torch")
    commands.add_parser("lint", help="run the linters")
    metadata_settings.add_arguments(commands.add_parser("package", help="write dist/semseg_plugin.zip"))
    commands.add_parser("translate", help="bring i18n/*.ts up to date, and list the texts that lack a translation")
    commands.add_parser("reference", help="generate docs/tools.md, api.pyi and processing_models/")
    measure = commands.add_parser("measure", help="time the plugin's load, and the desktop's freezes while FILE is run")
    measure.add_argument("file", type=Path, metavar="FILE")
    walkthrough = commands.add_parser(
        "walkthrough", help="go from the zip to FILE classified, in a QGIS without the packages"
    )
    walkthrough.add_argument("file", type=Path, metavar="FILE")
    walkthrough.add_argument("--torch", choices=("auto", "cpu", "none"), default="none")
    walkthrough.add_argument("--wheels", type=Path, help="a directory of wheels to install from")
    walkthrough.add_argument("--folder", type=Path, default=ROOT / "demo", help="the output directory")
    screenshots = commands.add_parser("screenshots", help="capture every dialog and plot, on the labelled FILE")
    screenshots.add_argument("file", type=Path, metavar="FILE")
    screenshots.add_argument("--folder", type=Path, default=ROOT / "demo", help="the output directory")
    commands.add_parser(
        "run", help="run any command in the environment, such as semseg, python or qgis", add_help=False
    )
    arguments, extra_arguments = parser.parse_known_args()
    if arguments.command == "test" and arguments.windows:
        return wine.run_tests(extra_arguments, arguments.quick)
    if arguments.command == "test":
        if arguments.quick:
            parser.error("--quick needs --windows")
        return checks.run_tests(extra_arguments, arguments.oldest_qgis)
    if arguments.command == "run":
        return checks.run_command(sys.argv[2:])
    if extra_arguments:
        parser.error(f"unrecognized arguments: {' '.join(extra_arguments)}")
    if arguments.command == "demo":
        return desktop.run_module("development.demo", _to_absolute_paths(arguments.folder, arguments.file))
    if arguments.command == "lint":
        return checks.run_linters()
    if arguments.command == "translate":
        return translations.update_translations()
    if arguments.command in ("measure", "screenshots"):
        paths = _to_absolute_paths(arguments.file, getattr(arguments, "folder", None))
        display = desktop.get_display_variables()
        return desktop.run_module(f"development.{arguments.command}", paths, QGIS, True, **display)
    if arguments.command == "walkthrough":
        values = [*_to_absolute_paths(arguments.file, arguments.folder), arguments.torch]
        values += _to_absolute_paths(arguments.wheels)
        display = desktop.get_display_variables(required=True)
        return desktop.run_module("development.walkthrough", values, OLDEST_QGIS, False, SEMSEG_PYTHON="", **display)
    if arguments.command == "reference":
        print(reference.write_page(), api_stub.write_stub(), sep="\n")
        return desktop.run_module("development.model_files", [])
    print(package.write_release_zip(vars(arguments), ROOT / "dist"))
    return 0


def _to_absolute_paths(*paths: Path | None) -> list[str]:
    return [str(path.absolute()) for path in paths if path]


if __name__ == "__main__":
    sys.exit(main())
