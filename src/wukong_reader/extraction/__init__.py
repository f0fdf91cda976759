"""Reading fields and tables, in NumPy: candidates -> evidence -> rank -> confidence -> acceptance.

`cross_fitting.CrossFit` fits an `extractor.Extractor`, and both work in memory, with no network and no folder.
"""
