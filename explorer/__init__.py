"""Read-only pages and routes over networks."""
