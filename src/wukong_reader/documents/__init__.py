"""From a user's file to a `Document`: images, PDFs, and the OCR files beside them."""
