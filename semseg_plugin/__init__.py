"""Semseg classifies LiDAR point clouds."""


def classFactory(iface: object) -> object:
    """The entry point for QGIS. The import waits until here, since the command line and the API run without QGIS."""
    from .plugin import SemsegPlugin

    return SemsegPlugin()
