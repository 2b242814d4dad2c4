"""Cancel, Ctrl-C and SIGTERM keep the model of a training run."""

import signal

import numpy as np
import pytest
import torch

from semseg_plugin import api
from semseg_plugin.engine.networks.architectures.sparse_unet import SparseUNet
from semseg_plugin.engine.processors.network import load_network_model
from semseg_plugin.engine.training import trainer
from tests.clouds import RecordingListener, generate_house_scene, write_las


@pytest.fixture(autouse=True)
def short_epochs(monkeypatch):
    monkeypatch.setattr(trainer, "_EPOCH_STEP_RANGE", (5, 5))


@pytest.fixture
def labelled_path(tmp_path):
    xyz, roof = generate_house_scene(1000)
    return write_las(tmp_path / "in.laz", xyz, classification=np.where(roof, 6, 2))


class SignallingListener(RecordingListener):
    """Raises the signal `signal_number` twice, as `timeout` does, when a line starts with `prefix`."""

    def __init__(self, prefix, signal_number):
        super().__init__()
        self._prefix, self._signal_number = prefix, signal_number

    def logged(self, message, warning):
        super().logged(message, warning)
        if str(message).startswith(self._prefix):
            signal.raise_signal(self._signal_number)
            signal.raise_signal(self._signal_number)


@pytest.mark.parametrize(
    ("signal_number", "prefix", "epoch"), [(signal.SIGTERM, "About", None), (signal.SIGINT, "Epoch 1", 1)]
)
def test_a_signal_is_delivered_after_the_model_is_saved(signal_number, prefix, epoch, labelled_path, tmp_path):
    model, previous_handler = tmp_path / "model.safetensors", signal.signal(signal_number, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            api.train_network(
                labelled_path, output=model, epochs=50, listener=SignallingListener(prefix, signal_number)
            )
        assert signal.getsignal(signal_number) is signal.default_int_handler
    finally:
        signal.signal(signal_number, previous_handler)
    assert load_network_model(model).card.validation.get("epoch") == epoch


def test_cancel_in_first_epoch_preserves_existing_model(labelled_path, tmp_path):
    model, log = tmp_path / "model.safetensors", RecordingListener(lambda log: "About" in log)
    model.write_bytes(b"earlier")
    results = api.train_network(labelled_path, output=model, epochs=50, report=tmp_path / "report.html", listener=log)
    assert model.read_bytes() == b"earlier" and "first epoch" in log and "mean_iou" not in results
    assert not load_network_model(tmp_path / "model-cancelled.safetensors").card.validation
    assert "has no scores" in (tmp_path / "report.html").read_text()


def test_cancel_before_the_first_step_saves_no_untrained_model(labelled_path, tmp_path):
    with pytest.raises(api.Cancelled):
        api.train_network(
            labelled_path,
            output=tmp_path / "model.safetensors",
            listener=RecordingListener(lambda log: "Device" in log),
        )
    assert not (tmp_path / "model.safetensors").exists()


@pytest.mark.parametrize(("phase", "step_count"), [("forward", 1), ("backward", 1), ("validation", 5)])
def test_cancel_interrupts_a_pass_and_saves_the_completed_steps(
    phase, step_count, labelled_path, tmp_path, monkeypatch
):
    forward, events = SparseUNet.forward, []

    def forward_with_cancel(network, batch):
        is_second_step = network.training and events == ["forward"]
        if (phase == "forward" and is_second_step) or (phase == "validation" and not network.training):
            events.append("cancel")
        output = forward(network, batch)
        if phase == "backward" and is_second_step:
            output.logits.register_hook(lambda _: events.append("cancel"))
        events.append("forward")
        return output

    monkeypatch.setattr(SparseUNet, "forward", forward_with_cancel)
    model, log = tmp_path / "model.safetensors", RecordingListener(lambda _: "cancel" in events)
    api.train_network(labelled_path, output=model, epochs=50, listener=log)
    assert events[-1] == "cancel" and f"after {step_count} steps" in log
    assert load_network_model(model).create_network(torch.device("cpu")).head.out_features == 2
