"""Compiles every module that has a `.pxd` beside it; all other settings are in pyproject.toml."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup

# MMSAT_CHECKED=1 turns an index out of bounds into an exception, for fuzzing and debugging.
CHECKED = os.environ.get("MMSAT_CHECKED") == "1"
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

setup(
    packages=[*find_packages(include=["mmsat*"]), "mmsat.encodings"],
    # A top-level package named `encodings` would shadow the standard library's.
    package_dir={"mmsat.encodings": "encodings"},
    package_data={"": ["*.pxd", "*.model", "py.typed"]},
    options={"build": {"build_base": BUILD, "parallel": os.cpu_count()}},
    ext_modules=cythonize(
        [Extension(name, [path], extra_compile_args=FLAGS) for name, path in sources.items()],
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
