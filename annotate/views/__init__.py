"""Pages: `studies` for the researcher, and `judging` for the judge."""
