"""The task `pretrain` learns from pages that have no labels."""
