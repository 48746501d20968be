"""Background runs: the table, the worker and the progress page."""
