"""From pages to the padded arrays that a network takes."""
