"""A trace and a model as one formula, which `sat`, `smt` and outside solvers all decide.

`encoding` states every constraint but transitivity, through `views` or `axioms`. `cnf` adds that as
clauses, and `smtlib` as integer positions. docs/encoding.md has the reasoning.
"""
