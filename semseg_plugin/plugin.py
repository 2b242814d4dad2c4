"""The plugin's entry points."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from qgis.core import QgsApplication

from .provider.provider import SemsegProvider

if TYPE_CHECKING:
    from .gui.desktop import DesktopIntegration


class SemsegPlugin:
    """qgis_process calls only `initProcessing`; the desktop calls `initGui`."""

    def __init__(self) -> None:
        self.provider: SemsegProvider | None = None
        self.desktop: DesktopIntegration | None = None

    def initProcessing(self) -> SemsegProvider:
        if self.provider is None:
            self.provider = SemsegProvider()
            QgsApplication.processingRegistry().addProvider(self.provider)
            self.provider.refreshAlgorithms()  # only now, since the ready models look their steps up in the registry
        return self.provider

    def initGui(self) -> None:
        from .gui.desktop import DesktopIntegration

        self.desktop = DesktopIntegration(self.initProcessing())

    def unload(self) -> None:
        if self.desktop is not None:
            self.desktop.remove()
        if self.provider is not None:
            QgsApplication.processingRegistry().removeProvider(self.provider)
        self.desktop = self.provider = None
        # QGIS unloads only the modules that it saw imported by name. Any other would survive a plugin upgrade.
        for name in [name for name in sys.modules if name.startswith(f"{__package__}.")]:
            __import__(name)
