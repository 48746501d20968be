"""spaCy's pipeline, and what its parses say of phrases and clauses."""
