"""The self-test's comparison of a device with the CPU. tests/runtime covers the fallback."""

import pytest

from semseg_plugin.core.errors import SemsegError
from semseg_plugin.core.progress import Progress
from semseg_plugin.runtime import engine_checks


def test_a_device_below_the_minimum_agreement_is_rejected(monkeypatch):
    monkeypatch.setattr(engine_checks, "_SCENE", {"size": 30, "density": 2})
    monkeypatch.setattr(engine_checks, "_MIN_DEVICE_AGREEMENT", 1.01)
    with pytest.raises(SemsegError, match=r"those of the CPU on only (100\.0|99\.\d)% of points"):
        engine_checks._compare_with_cpu("cpu", Progress())
