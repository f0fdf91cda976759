"""A model with no task gives its encoder's features to a gate."""
