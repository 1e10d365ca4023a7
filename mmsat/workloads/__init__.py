"""Sources of traces: simulated machines and programs, and programs run on real threads."""
