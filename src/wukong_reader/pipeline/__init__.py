"""The stages that a document goes through: load, OCR, prepare, predict and decide."""
