"""Geometric and radiometric features of point neighbourhoods."""
