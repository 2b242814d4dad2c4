"""Point cloud processing. Nothing here imports QGIS."""
