"""Reading labelled data sets, in their published layouts, as `Document`s."""
