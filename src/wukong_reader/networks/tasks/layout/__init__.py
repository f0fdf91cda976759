"""The task `layout` finds a page's regions with a DETR decoder."""
