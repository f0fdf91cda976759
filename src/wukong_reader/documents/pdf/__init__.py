"""PDF files as pages: their text, what is visible of it, and what only OCR can read."""
