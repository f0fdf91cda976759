"""What a document says: its sender, its parties, its items and their sums. Nothing here knows of a page."""
