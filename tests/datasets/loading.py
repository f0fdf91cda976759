def loaded(layout, root, split):
    """A split's documents as their files have them."""
    return [listed.load() for listed in layout.listing(root, split)]
