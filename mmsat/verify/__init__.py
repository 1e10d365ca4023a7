"""Checks a witness or a refutation against the definitions, sharing no logic with any backend."""

from mmsat.verify.flags import raised_flags
from mmsat.verify.refutation import find_gap
from mmsat.verify.witness import find_flaw

__all__ = ["find_flaw", "find_gap", "raised_flags"]
