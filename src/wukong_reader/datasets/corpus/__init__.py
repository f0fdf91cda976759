"""Packing documents into sharded MindRecord for pre-training, and reading them back page by page."""
