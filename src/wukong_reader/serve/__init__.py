"""`wukong serve`: the HTTP routes, the reading behind them, and the page where people check values."""
