"""Making a served model better from the documents that people have checked in its store."""
