"""The task `regions` gives each textline a label, and a gate judges each of them."""
