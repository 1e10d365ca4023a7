"""Jepsen histories of registers, mutexes and transactions, as EDN, as JSON and as logs.

A reader (`maps`, `log`) puts each entry's tokens on a `Tape`, and tells a `History` which of them
are its fields. `operations` and `steps` say what those mean, and the history pairs them
into events.
"""
