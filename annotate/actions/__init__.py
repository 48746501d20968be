"""Every write, in one transaction each, by what is written."""
