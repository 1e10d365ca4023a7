"""Checks a witness against the model's definition, sharing no logic with any backend."""

from mmsat.verify.witness import find_flaw

__all__ = ["find_flaw"]
