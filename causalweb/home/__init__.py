"""A signed-in researcher's first page, which reads from every other app."""
