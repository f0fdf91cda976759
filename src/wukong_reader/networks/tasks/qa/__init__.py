"""The task `qa` answers a question with a run of the document's words."""
