"""Systems' predictions for stored items, and evaluation runs."""
