"""Where each kind of document prints its contents, and in which words."""
