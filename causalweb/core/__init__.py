"""The method, in plain Python and numpy: nothing here needs Django or a database."""
