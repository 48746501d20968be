"""A private Postgres, as a Django database backend: `ENGINE = "causalweb.embedded"`."""
