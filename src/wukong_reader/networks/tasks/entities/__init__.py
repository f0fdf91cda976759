"""The task `entities` finds labelled runs of words, and the links between them."""
