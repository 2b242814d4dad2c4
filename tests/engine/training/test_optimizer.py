"""The optimizers against torch's own, and the modules that training imports."""

import subprocess
import sys

import pytest
import torch

from semseg_plugin.engine.training.optimizer import Adadelta, Adam, Muon


@pytest.mark.parametrize(
    ("actual_class", "expected_class"), [(Adam, torch.optim.Adam), (Adadelta, torch.optim.Adadelta)]
)
def test_updates_equal_those_of_torch(actual_class, expected_class, monkeypatch):
    monkeypatch.setitem(sys.modules, "triton", None)  # torch's classes would import it, and it warns at exit
    generator = torch.Generator().manual_seed(0)
    actual = [torch.randn(shape, generator=generator) for shape in ((4, 3), (5,))]
    expected = [parameter.clone() for parameter in actual]
    optimizers = actual_class(actual, 0.1, 0.01), expected_class(expected, 0.1, weight_decay=0.01)
    for step in range(6):
        for index, parameter in enumerate(actual):
            has_gradient = (step + index) % 3 != 0
            gradient = torch.randn(parameter.shape, generator=generator) if has_gradient else None
            parameter.grad = expected[index].grad = gradient
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = 0.1 / (step + 1)
            optimizer.step()
    torch.testing.assert_close(actual, expected)


def test_muon_steps_along_each_gradient_with_equalised_singular_values():
    generator = torch.Generator().manual_seed(0)
    parameters = [torch.randn(shape, generator=generator) for shape in ((4, 9), (9, 4), (4, 9), (3, 2, 5))]
    originals = [parameter.clone() for parameter in parameters]
    for index, parameter in enumerate(parameters):
        parameter.grad = torch.randn(parameter.shape, generator=generator) * 10**index
    Muon(parameters, 0.1, 0.5).step()
    for parameter, original in zip(parameters, originals, strict=True):
        left, _, right = torch.linalg.svd(parameter.grad.flatten(1), full_matrices=False)
        step = (0.95 * original - parameter).flatten(1)
        singular_values = left.T @ step @ right.T / (0.1 * 0.2 * max(step.shape) ** 0.5)
        torch.testing.assert_close(singular_values, singular_values.diag().diag(), atol=1e-3, rtol=0)
        assert singular_values.diag().min() > 0.6 and singular_values.max() < 1.25


def test_training_and_prediction_import_no_triton_and_leave_no_leak_warnings(tmp_path):
    script = """
import sys
from semseg_plugin import api
from semseg_plugin.engine.training import trainer

trainer._EPOCH_STEP_RANGE = (2, 2)
scene, model, output = sys.argv[1:]
api.create_sample(scene, size=60, density=2)
api.train_network(scene, output=model, epochs=1)
api.classify_network(scene, output, model=model, change="all")
print(sorted({"triton", "torch._dynamo"} & set(sys.modules)))
"""
    paths = [tmp_path / name for name in ("scene.laz", "model.safetensors", "output.laz")]
    result = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, text=True)
    assert result.stdout.strip() == "[]", result.stderr
    assert "nanobind" not in result.stderr
