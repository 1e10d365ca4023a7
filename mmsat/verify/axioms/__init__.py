"""Checks evidence straight against a model's axioms, with a bit for each pair of events."""
