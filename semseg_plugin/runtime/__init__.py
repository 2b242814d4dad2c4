"""Installation of and communication with the worker: the process in which every tool runs, outside QGIS."""
