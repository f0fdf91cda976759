"""The gate: from a model's features to a verdict on each file. The scorers themselves are in `ood`."""
