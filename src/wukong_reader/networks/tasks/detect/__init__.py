"""The task `detect` finds a page's objects with Faster R-CNN, and a gate judges each of them."""
