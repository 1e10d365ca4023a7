"""Finds models: the built-in ones in `encodings/`, and users' files."""

import os
import re
from functools import cache
from pathlib import Path

from mmsat.errors import InputError
from mmsat.model.syntax import Model
from mmsat.model.tokens import MAX_CHARACTERS
from mmsat.model.views.parser import parse_views

ModelLike = Model | str | os.PathLike[str]

_SUFFIXES = (".model", ".cat")
_PACKAGE = Path(__file__).parent.parent


def parse_model(text: str, name: str = "model", file: str | None = None) -> Model:
    """The model that `text` defines, as views or as axioms. Raises `InputError` at a mistake.

    Only with a `file` may it include the files beside that.
    """
    is_cat = _is_cat(text, file or "")
    try:
        return _parse(is_cat, text, name, file)
    except InputError as error:
        if not file or not _parses(not is_cat, text, file):
            raise
        suffix = ".model" if is_cat else ".cat"
        reason = f"{error.reason}; for this notation, the file's name must end in {suffix}"
        raise InputError(reason, error.file, error.line, error.column) from None


def load_model(model: ModelLike) -> Model:
    """A built-in model by name, in any case, or else the model in the file at that path."""
    if isinstance(model, Model):
        return model
    if isinstance(model, str) and model.lower() in _files():
        return _built_in(model.lower())
    path = Path(model)
    if not path.suffix and not path.exists():
        names = ", ".join([*built_in_models(), *built_in_models(transactional=True)])
        raise InputError(f"found the model {str(model)!r}, expected a file or one of: {names}")
    return _read(path)


@cache
def built_in_models(transactional: bool = False) -> dict[str, Model]:
    """One hierarchy by name: the memory models, or else the isolation levels.

    Each comes before those that are strictly weaker.
    """
    names = [name for name in _files() if _built_in(name).is_isolation_level == transactional]
    names.sort(key=lambda name: -len(implied_by(name)))
    return {name: _built_in(name) for name in names}


@cache
def implied_by(name: str) -> frozenset[str]:
    """The built-in models that allow whatever the built-in model `name` allows, itself included.

    Models that allow the same traces imply each other.
    """
    found = [name]
    for model in found:
        found.extend(weaker for weaker in _built_in(model).implies if weaker not in found)
    return frozenset(found)


@cache
def _files() -> dict[str, Path]:
    # Installed, the folder is inside the package; in a checkout, it is beside it.
    inside, beside = _PACKAGE / "encodings", _PACKAGE.parent / "encodings"
    folder = inside if inside.is_dir() else beside
    return {path.stem: path for path in sorted(folder.iterdir()) if path.suffix in _SUFFIXES}


@cache
def _built_in(name: str) -> Model:
    return _read(_files()[name])


def _read(path: Path) -> Model:
    return parse_model(_text_of(path), path.stem, str(path))


def _parse(is_cat: bool, text: str, name: str, file: str | None) -> Model:
    if not is_cat:
        return parse_views(text, name, file or name)
    from mmsat.model.cat.parser import parse_cat

    return parse_cat(text, name, file or name, _text_of if file else None)


def _parses(is_cat: bool, text: str, file: str) -> bool:
    try:
        _parse(is_cat, text, "model", file)
    except InputError:
        return False
    return True


def _is_cat(text: str, file: str) -> bool:
    if (suffix := Path(file).suffix.lower()) in _SUFFIXES:
        return suffix == ".cat"
    words = set(re.findall(r"\w+", re.sub("#.*", "", text[:MAX_CHARACTERS]).lower()))
    return "serialize" not in words and not words.isdisjoint(
        ("acyclic", "irreflexive", "empty", "include")
    )


def _text_of(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise InputError(f"can't read the model: {error.strerror}", str(path)) from None
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text; save the model as UTF-8", str(path)) from None
