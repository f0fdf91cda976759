"""Processes, files, locks and signals: what every command needs, and nothing about documents."""
