"""Getting words from OCR: the built-in engine, its cache, and readers for other engines' files."""
