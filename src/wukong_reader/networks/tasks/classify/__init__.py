"""The task `classify` gives each file one class."""
