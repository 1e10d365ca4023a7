"""Checks a witness or a refutation against the definitions, sharing no logic with any backend."""

from typing import TYPE_CHECKING

from mmsat.exports import on_first_use

if TYPE_CHECKING:
    from mmsat.verify.flags import raised_flags
    from mmsat.verify.refutation import find_gap
    from mmsat.verify.witness import find_flaw
else:
    __getattr__, __dir__ = on_first_use(
        __name__,
        {
            "flags": "raised_flags",
            "refutation": "find_gap",
            "witness": "find_flaw",
        },
    )

__all__ = ["find_flaw", "find_gap", "raised_flags"]
