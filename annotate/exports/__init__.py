"""A study as tables, and as an archive. Both know judges by their pseudonyms alone."""
