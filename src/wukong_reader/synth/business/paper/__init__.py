"""Setting text on paper: fonts, blocks, pages, the PDF and the faults of OCR. Nothing here knows of a bill."""
