"""A trace and a model as one formula, which `sat`, `smt` and outside solvers all decide.

`encoding` states every constraint but transitivity, through `views` or `axioms`. Each of `exports`
adds that: as clauses, or as integer positions. docs/encoding.md has the reasoning.
"""
