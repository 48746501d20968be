"""Pages: `studies` and `judges` for the researcher, and `judging` for the judge."""
