"""Networks and losses that find boxes."""
