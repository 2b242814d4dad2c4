"""Tile sets, block planning, executors and sinks: from input files, through processors, to outputs."""
