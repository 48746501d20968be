"""Configured systems, and the one store of their predictions."""
