"""One value for each field of a document, and its line items, learned from values that have no boxes."""
