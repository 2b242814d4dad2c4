"""The command line and the Python API."""

import inspect
import json
import subprocess
import sys

import pytest

from semseg_plugin import api
from semseg_plugin.cli import build_parser
from semseg_plugin.tools import TOOLS


def run_cli(*arguments, options=()):
    command = [sys.executable, *options, "-m", "semseg_plugin.cli", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_cli_trains_classifies_and_evaluates(sample_path, unclassified_path, tmp_path):
    model, result = tmp_path / "model.safetensors", tmp_path / "out.laz"
    assert not run_cli("train-forest", sample_path, "--output", model, "--trees", 5, "--samples", 5000).returncode
    imports = run_cli(
        "classify-forest", unclassified_path, result, "--model", model, options=["-X", "importtime"]
    ).stderr
    assert "numba" in imports and " torch\n" not in imports and "sklearn" not in imports
    stdout = run_cli("evaluate", result, sample_path, "--json", tmp_path / "scores.json").stdout
    accuracy = json.loads((tmp_path / "scores.json").read_text())["overall_accuracy"]
    assert accuracy > 0.85 and f"overall_accuracy: {accuracy:.4f}" in stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a.laz"], "required: OUTPUT"),
        (["a.laz", "b.laz"], "no file"),
        (["a.laz", "b.laz", "--method", "x"], "one of auto"),
    ],
)
def test_user_error_is_one_line(arguments, cause):
    process = run_cli("classify-ground", *arguments)
    assert process.returncode and process.stderr.count("\n") == 1 and cause in process.stderr


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
def test_cli_and_api_expose_every_parameter(tool, capsys):
    with pytest.raises(SystemExit):
        build_parser().parse_args([tool.name, "--help"])
    help_text, signature = capsys.readouterr().out, inspect.signature(getattr(api, tool.name.replace("-", "_")))
    for name in (parameter.name for parameter in tool.parameters):
        assert name in signature.parameters
        assert (name.upper() if name in tool.positional else f"--{name.replace('_', '-')}") in help_text
