"""What must hold for any input. `fuzz/run` starts this, with both twins on the path."""

import pickle
import sys
from functools import partial
from importlib import import_module
from itertools import islice

import atheris

import mmsat.formats
from mmsat.errors import InputError

# Coverage comes from the uncompiled twin, whose branches are those of the compiled code.
with atheris.instrument_imports(include=["uncompiled"]):
    import uncompiled.errors
    import uncompiled.formats
    import uncompiled.litmus.executor
    import uncompiled.litmus.logs
    import uncompiled.litmus.parser
    import uncompiled.model.cat.parser
    import uncompiled.model.views.parser

    for module in [*(each.module for each in uncompiled.formats.FORMATS.values()), "records"]:
        import_module(f"uncompiled.formats.{module}")
    for word in uncompiled.litmus.architectures.LANGUAGES:
        uncompiled.litmus.architectures.language_of(word)


def read(format: str, data: bytes) -> None:
    """Compiled and in pieces, a reader agrees with its twin; what it reads can be written."""
    step = 1 + len(data) % 97
    pieces = [data[at : at + step] for at in range(0, len(data), step)]
    outcomes = list(mmsat.formats.read_chunks(pieces, "f", format))
    twins = list(uncompiled.formats.read_chunks(pieces, "f", format))
    assert outcomes
    for outcome, twin in zip(outcomes, twins, strict=True):
        if isinstance(outcome, InputError):
            assert str(outcome) == str(twin)
            check_error(outcome)
            continue
        for written_as in ("trace", "jsonl"):
            text = "".join(mmsat.formats.write([outcome], written_as))
            assert text == "".join(uncompiled.formats.write([twin], written_as))
            [again] = mmsat.formats.read_chunks([text.encode()], "f", written_as)
            assert not isinstance(again, InputError), again
            assert not outcome.size or list(again.kind) == list(outcome.kind)


def parse_model(notation: str, data: bytes) -> None:
    """No file is included from disk. An error has a place, and a model can be sent to a worker."""
    parse = {
        "model": uncompiled.model.views.parser.parse_views,
        "cat": partial(uncompiled.model.cat.parser.parse_cat, read=None),
    }[notation]
    try:
        model = parse(data.decode(errors="replace"), "fuzzed", "f")
    except uncompiled.errors.InputError as error:
        check_error(error)
    else:
        assert pickle.loads(pickle.dumps(model)).axioms == model.axioms


def run_threads(data: bytes) -> None:
    """A litmus test is refused with a place, or else each of its threads can be run."""
    try:
        test = uncompiled.litmus.parser.parse(data.decode(errors="replace"), "f")
    except uncompiled.errors.InputError as error:
        check_error(error)
        return
    for number, code in enumerate(test.threads):
        paths = uncompiled.litmus.executor.paths(code, test.registers(number), test.memory, 2)
        assert list(islice(paths, 16))


def read_log(data: bytes) -> None:
    try:
        assert uncompiled.litmus.logs.read_log([data], "f")
    except uncompiled.errors.InputError as error:
        check_error(error)


def check_error(error: InputError) -> None:
    assert error.line > 0
    assert str(error).isprintable()


if __name__ == "__main__":
    assert not mmsat.formats.text.__file__.endswith(".py"), "expected the compiled scanner"
    target = sys.argv.pop(1)
    general = partial(parse_model if target in ("model", "cat") else read, target)
    atheris.Setup(sys.argv, {"litmus": run_threads, "litmus7": read_log}.get(target, general))
    atheris.Fuzz()
