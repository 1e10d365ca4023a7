"""The suite tests the compiled code that users run."""

from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import pytest

import mmsat

PACKAGE = Path(mmsat.__file__).parent
COMPILED = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
    for path in sorted(PACKAGE.rglob("*.pxd"))
]


def test_the_type_declarations_are_installed():
    assert "mmsat.trace.columns" in COMPILED


@pytest.mark.parametrize("name", COMPILED)
def test_a_module_with_type_declarations_is_loaded_compiled(name):
    assert import_module(name).__file__.endswith(tuple(EXTENSION_SUFFIXES))
