"""Comparing a classification with reference labels."""
