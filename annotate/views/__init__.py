"""Pages: `studies` and `judges` for the researcher, `joining` and `judging` for the judge."""
