"""Finding built-in models by name, and users' models by path."""

import pytest

from mmsat.errors import InputError
from mmsat.model.catalogue import built_in_models, implied_by, load_model


def test_a_built_in_name_ignores_case():
    assert load_model("GPO+gdo") is built_in_models()["gpo+gdo"]


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match=r"'pow', expected a file or one of: .*tso"):
        load_model("pow")


def test_each_model_is_listed_before_the_strictly_weaker_ones():
    names = list(built_in_models())
    for index, name in enumerate(names):
        assert not any(implied_by(name) > implied_by(earlier) for earlier in names[:index])


def test_every_built_in_model_has_a_summary():
    assert all(model.summary.endswith(".") for model in built_in_models().values())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_means_the_same_however_it_was_saved(tmp_path, encoding, newline):
    tso, path = load_model("tso"), tmp_path / "mine.model"
    path.write_text(tso.text, encoding, newline=newline)
    mine = load_model(path)
    assert (mine.name, mine.text) == ("mine", tso.text)


def test_a_changed_file_is_read_again(tmp_path):
    path = tmp_path / "mine.model"
    path.write_text("serialize all")
    assert not load_model(path).agreeing
    path.write_text("serialize all agreeing")
    assert load_model(path).agreeing


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, ": can't read the model"),
        ("serialize all".encode("utf-16"), ": this is not UTF-8"),
        (b"#" * 1_000_000, ": longer than the limit"),
        (b"serialize all\n  respecting op", ":2:14: found 'op'"),
    ],
    ids=["missing", "utf-16", "huge", "mistyped"],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, content, message):
    path = tmp_path / "mine.model"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError) as error:
        load_model(str(path))
    assert str(error.value).startswith(f"{path}{message}")


@pytest.mark.parametrize(
    ("name", "wrong", "right"), [("rvwmo", "model", "cat"), ("tso", "cat", "model")]
)
def test_a_copy_under_the_other_notations_extension_is_told_its_own(tmp_path, name, wrong, right):
    (path := tmp_path / f"mine.{wrong}").write_text(load_model(name).text, encoding="utf-8")
    with pytest.raises(InputError, match=rf"must end in \.{right}$"):
        load_model(path)
    assert load_model(path.rename(path.with_suffix(f".{right}"))).name == "mine"
