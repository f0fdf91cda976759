"""Evaluation metrics, computed on plain Python and NumPy values."""
