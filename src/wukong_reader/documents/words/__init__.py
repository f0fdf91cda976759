"""Arranging a page's words: their textlines, their reading order, and the form in which a model gets them."""
