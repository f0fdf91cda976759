"""Scores, on plain Python and NumPy values."""
