"""The documents that `serve` keeps, with the model's values and people's corrections: SQLite, and files beside it."""
