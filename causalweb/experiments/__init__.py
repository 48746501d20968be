"""The corpus experiments as runs: verb pairs, the classifier and implicit cases."""
