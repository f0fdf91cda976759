"""Building blocks that every encoder shares."""
