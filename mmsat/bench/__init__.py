"""Compares backends: each run in its own process, saved as a row, then tabled and plotted."""
