"""Harvest a network of causes and effects from text, explore it, judge it and evaluate it."""

__version__ = "0.2.0"
