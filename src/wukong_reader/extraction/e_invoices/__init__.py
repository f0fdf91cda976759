"""Giving a result the values of an e-invoice's XML, and checking them against the page.

This comes after the ranker and is no source of its evidence, so it serves models that never saw an e-invoice.
"""
