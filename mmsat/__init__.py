"""Decide whether a trace of reads and writes is allowed by a memory consistency model."""
