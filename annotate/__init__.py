"""Studies: judges label items, and see how the systems scored them."""
