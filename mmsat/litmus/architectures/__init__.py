"""The architectures, by the word that opens a test."""

from functools import cache
from importlib import import_module

from mmsat.litmus.architectures.language import Language

LANGUAGES = {
    "RISCV": ("riscv", "RISC_V"),
    "AArch64": ("aarch64", "AARCH64"),
    "PPC": ("power", "POWER"),
    "X86_64": ("x86", "ATT"),
    "X86": ("x86", "INTEL"),
    "C": ("c", "C11"),
}


@cache
def language_of(word: str) -> Language:
    module, name = LANGUAGES[word]
    language: Language = getattr(import_module(f"{__name__}.{module}"), name)
    return language
