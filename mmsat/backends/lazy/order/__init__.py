"""Finds the order of each location's writes, for known sources; docs/lazy.md has the method."""
