"""The few best candidates for each choice, with the named features by which the ranker chooses among them."""
