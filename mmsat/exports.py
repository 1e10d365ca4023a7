"""Lets a package offer names from its modules, without importing a module before it is needed."""

import sys
from collections.abc import Callable
from importlib import import_module


def on_first_use(
    package: str, names: dict[str, str]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """Its `__getattr__` and `__dir__`. `names` has, by module, those that it defines."""
    namespace = vars(sys.modules[package])
    homes = {name: module for module, listed in names.items() for name in listed.split()}

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        namespace[name] = getattr(import_module(f"{package}.{homes[name]}"), name)
        return namespace[name]

    return find, lambda: sorted({*namespace, *homes})
