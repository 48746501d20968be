"""Networks in the database: their terms, their edges and the statements behind them."""
