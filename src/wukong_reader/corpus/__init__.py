"""Documents packed into sharded MindRecord for pre-training, and read back page by page."""
