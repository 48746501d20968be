"""A map: concepts that a reader chose, and the links between them."""
