"""Values as labels and as results: their types, their schema, their tables, and their places on a page."""
