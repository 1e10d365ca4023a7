"""Compiles every module that has a `.pxd` beside it; pyproject.toml and MANIFEST.in do the rest."""

import os
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_namespace_packages, setup

# MMSAT_CHECKED=1 turns an index out of bounds into an exception, for fuzzing and debugging.
CHECKED = os.environ.get("MMSAT_CHECKED") == "1"
# MMSAT_UNCOMPILED=1 compiles nothing; the same modules then run as plain Python, far more slowly.
UNCOMPILED = os.environ.get("MMSAT_UNCOMPILED") == "1"
BUILD = "build/checked" if CHECKED else "build/fast"
# One copy of Cython's buffer support for all modules: it halves build time and load time.
RUNTIME = "mmsat._cython_runtime"
# GCC misreads the reference counts in Cython's generated code as overflows.
FLAGS = [] if os.name == "nt" else ["-O2", "-g0", "-Wno-stringop-overflow"]

sources = {
    ".".join(types.with_suffix("").parts): types.with_suffix(".py").as_posix()
    for types in sorted(Path("mmsat").rglob("*.pxd"))
}
sources[RUNTIME] = f"{BUILD}/mmsat/_cython_runtime.c"
Path(BUILD, "mmsat").mkdir(parents=True, exist_ok=True)
extensions = [Extension(name, [path], extra_compile_args=FLAGS) for name, path in sources.items()]

# Python prefers a compiled module to its source, even one that is no longer meant to be compiled.
for compiled in Path("mmsat").rglob(f"*{EXTENSION_SUFFIXES[0]}"):
    if ".".join(compiled.parts).removesuffix(EXTENSION_SUFFIXES[0]) not in sources:
        compiled.unlink()

setup(
    packages=[*find_namespace_packages(include=["mmsat*"]), "mmsat.encodings", "mmsat.examples"],
    # A top-level package named `encodings` would shadow the standard library's.
    package_dir={"mmsat.encodings": "encodings", "mmsat.examples": "examples"},
    options={"build": {"build_base": BUILD, "parallel": os.cpu_count()}},
    ext_modules=cythonize(
        [] if UNCOMPILED else extensions,
        build_dir=BUILD,
        quiet=True,
        shared_utility_qualified_name=RUNTIME,
        compiler_directives={
            "language_level": 3,
            "annotation_typing": False,
            "infer_types": True,
            "auto_pickle": False,
            "cdivision": True,
            "wraparound": False,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
        },
    ),
)
