from importlib import metadata

import pytest
from commands import command
from corpus import ROOT

from mmsat.backends import BACKENDS
from mmsat.backends.solvers import SOLVERS, solver_name
from mmsat.bench.runs import expand_backends
from mmsat.errors import InputError


def first_words(text):
    return {line.split()[0] for line in text.splitlines() if line}


def test_models_lists_every_built_in_one():
    files = {path.stem for path in (ROOT / "encodings").iterdir()}
    assert first_words(command("models").out) == files


def test_models_prints_a_definition():
    assert command("models", "TSO") == (0, (ROOT / "encodings" / "tso.model").read_text(), "")
    assert command("models", "tsoo").status == 2


def test_a_definition_can_not_drive_the_terminal(tmp_path):
    (path := tmp_path / "red.model").write_text("# \x1b[31m\nserialize all\n")
    assert command("models", path).out == "# \\x1b[31m\nserialize all\n"


def test_backends_lists_the_solvers_too():
    assert first_words(command("backends").out) >= {*BACKENDS, *SOLVERS, "elimination", "triples"}


def test_a_solver_that_pysat_lacks_is_neither_listed_nor_taken(monkeypatch):
    monkeypatch.delattr("pysolvers.ergo_new")
    assert "ergo" not in command("backends").out
    assert not any("ergo" in name for name in expand_backends(["all"]))
    with pytest.raises(InputError, match="not in the installed PySAT"):
        solver_name("ergo", incremental=False)


@pytest.mark.skipif(not any(metadata.distributions(name="mmsat")), reason="not installed")
def test_the_version_is_the_installed_one():
    assert command("--version") == (0, f"mmsat {metadata.version('mmsat')}\n", "")
