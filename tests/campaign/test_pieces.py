from hypothesis import given
from hypothesis import strategies as st

from mmsat.campaign.pieces import pieces
from mmsat.errors import InputError
from mmsat.formats import files, read_all

LINES = ["0: x := 1", "1: check == 0", "check: x := 2", "0: x =", "# check", "", "final x == 1"]
LINES += ["check", "check", " CHECK # next", "check it", "check # \udcff"]


def described(entries):
    return [
        str(entry) if isinstance(entry, InputError) else (entry.name, list(entry.line))
        for entry in entries
    ]


@given(
    lines=st.lists(st.tuples(st.sampled_from(LINES), st.sampled_from(["\n", "\r\n", "\r"]))),
    last=st.sampled_from(LINES),
)
def test_pieces_read_as_the_whole_file_does(tmp_path_factory, lines, last):
    path = tmp_path_factory.getbasetemp() / "pieces.trace"
    path.write_bytes(("".join(map("".join, lines)) + last).encode(errors="surrogateescape"))
    read = [entry for piece in pieces(str(path), None, False) for entry in piece.read()]
    assert described(read) == described(read_all(path))


def test_a_batch_is_cut_finely_at_first_and_never_held_whole(tmp_path):
    path = tmp_path / "batch.trace"
    path.write_text((trace := "0: x := 1\ncheck\n") * 50_000)
    sizes = [piece.size for piece in pieces(str(path), None, True)]
    assert sizes[:4] == [len(trace)] * 4
    assert max(sizes) <= files.CHUNK_BYTES + len(trace)


def test_a_large_trace_travels_by_name_only_where_the_disk_is_shared(tmp_path):
    path = tmp_path / "large.trace"
    path.write_text("0: x := 1\n" * 50_000)
    for shared in True, False:
        (piece,) = pieces(str(path), None, shared)
        assert bool(piece.text) != shared
        assert [len(trace) for trace in piece.read()] == [50_000]
