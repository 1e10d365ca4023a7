"""Jepsen histories of registers, as EDN and as logs."""
