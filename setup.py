"""Compiles every module that has a `.pxd` beside it; pyproject.toml and MANIFEST.in do the rest."""

import os
import re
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
# GCC 14 refuses these, so a build with an older compiler must not pass them.
ERRORS = ["incompatible-pointer-types", "int-conversion", "implicit-function-declaration"]
# GCC sees these in Cython's own reference counts and calls, on paths that can't be taken.
FALSE_ALARMS = ["stringop-overflow", "maybe-uninitialized"]
WARNINGS = [*(f"-Werror={name}" for name in ERRORS), *(f"-Wno-{name}" for name in FALSE_ALARMS)]
FLAGS = [] if os.name == "nt" else ["-O3", "-g0", *WARNINGS]
CIMPORT = re.compile(r"^from (\S+) cimport (\([^)]*\)|.*)", re.MULTILINE)

TYPES = {
    ".".join(path.with_suffix("").parts): path for path in sorted(Path("mmsat").rglob("*.pxd"))
}


def cimported(module: str) -> list[str]:
    """The modules whose types `module` is compiled against, itself included."""
    found = [module]
    for each in found:
        for origin, names in CIMPORT.findall(TYPES[each].read_text(encoding="utf-8")):
            named = [origin, *(f"{origin}.{name}" for name in re.findall(r"\w+", names))]
            found += [name for name in named if name in TYPES and name not in found]
    return found


def remove_stale_files() -> None:
    # Cython overlooks `from package cimport module`, and would keep C that has the old layout.
    for module, path in TYPES.items():
        generated = Path(BUILD, path).with_suffix(".c")
        changed = max(TYPES[each].stat().st_mtime for each in cimported(module))
        if generated.exists() and generated.stat().st_mtime < changed:
            generated.unlink()
    # A wheel takes all that earlier builds have staged, even modules that are gone by now.
    staged = list(Path(BUILD).glob("lib*"))
    for copy in [path for folder in staged for path in folder.rglob("*")]:
        if copy.is_file() and not copy.name.endswith(EXTENSION_SUFFIXES[0]):
            copy.unlink()
    # Python prefers a compiled module to its source, even one that is no longer to be compiled.
    for root in (Path(), *staged):
        for compiled in Path(root, "mmsat").rglob(f"*{EXTENSION_SUFFIXES[0]}"):
            module = ".".join(compiled.relative_to(root).parts).removesuffix(EXTENSION_SUFFIXES[0])
            if module not in (*TYPES, RUNTIME):
                compiled.unlink()


def extensions() -> list[Extension]:
    sources = {module: path.with_suffix(".py").as_posix() for module, path in TYPES.items()}
    sources[RUNTIME] = f"{BUILD}/mmsat/_cython_runtime.c"
    Path(BUILD, "mmsat").mkdir(parents=True, exist_ok=True)
    return cythonize(
        [Extension(module, [path], extra_compile_args=FLAGS) for module, path in sources.items()],
        nthreads=os.cpu_count(),
        build_dir=BUILD,
        quiet=True,
        shared_utility_qualified_name=RUNTIME,
        compiler_directives={
            "language_level": 3,
            "annotation_typing": False,
            "infer_types": True,
            "auto_pickle": False,
            "show_performance_hints": False,
            "cdivision": True,
            "wraparound": False,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
        },
    )


# Cython's worker processes may import this file.
if __name__ == "__main__":
    remove_stale_files()
    setup(
        packages=[
            *find_namespace_packages(include=["mmsat*"]),
            "mmsat.encodings",
            "mmsat.examples",
        ],
        # A top-level package named `encodings` would shadow the standard library's.
        package_dir={"mmsat.encodings": "encodings", "mmsat.examples": "examples"},
        options={"build": {"build_base": BUILD, "parallel": os.cpu_count()}},
        ext_modules=[] if UNCOMPILED else extensions(),
    )
