"""Loading a user's file as a `Document`: images, PDFs, and the OCR files beside them."""
