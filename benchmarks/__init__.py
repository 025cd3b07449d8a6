"""Measurements: see docs/figures.md."""
