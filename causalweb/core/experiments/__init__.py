"""The experiments that need a parse: verb pairs, the classifier, events and implicit cases."""
