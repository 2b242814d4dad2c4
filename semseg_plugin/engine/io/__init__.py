"""LAS, COPC, EPT, VPC, text, raster, vector and model files, and coordinate reference systems."""
