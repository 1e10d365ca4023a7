import os
import stat
from pathlib import Path

import pytest

from mmsat.cli.files import whole_file


def test_the_file_appears_only_when_whole(tmp_path):
    path = tmp_path / "report"
    with whole_file(path) as file:
        file.write("né")
        file.flush()
        assert not path.exists()
    assert path.read_bytes() == "né".encode()
    assert list(tmp_path.iterdir()) == [path]


def test_a_link_and_the_permissions_survive(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    with whole_file(link) as file:
        file.write("new")
    assert link.is_symlink()
    assert (target.read_text(), stat.S_IMODE(target.stat().st_mode)) == ("new", 0o600)


def test_a_pipe_is_written_rather_than_replaced():
    reading, writing = os.pipe()
    with whole_file(Path(f"/dev/fd/{writing}")) as file:
        file.write("through")
    os.close(writing)
    with open(reading) as pipe:
        assert pipe.read() == "through"


@pytest.mark.parametrize("name", [".", "absent/report"])
def test_an_unwritable_path_is_refused_at_once(tmp_path, name):
    with pytest.raises(OSError, match="can't write here"), whole_file(tmp_path / name):
        pytest.fail("the work began")
