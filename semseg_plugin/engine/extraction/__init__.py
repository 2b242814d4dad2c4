"""Extraction of vector features from rasters and points, in metres."""
