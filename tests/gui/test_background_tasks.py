"""Failures of background tasks."""

from qgis.utils import iface

from development.gui_automation import wait_until
from semseg_plugin.gui.background_tasks import BackgroundTaskRunner


def test_an_unexpected_exception_is_reported_in_the_message_bar(tmp_path):
    runner, results = BackgroundTaskRunner(None), []
    runner.start("Reading", lambda _: (tmp_path / "missing").read_text(), results.append)
    wait_until(lambda: not runner.is_running)
    assert not results and "Reading failed: FileNotFoundError" in iface.messageBar().currentItem().text()
