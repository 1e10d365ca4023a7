import pickle

import numpy
from corpus import ROOT

from mmsat.formats import parse, read
from mmsat.trace.parts import select


def attributes(trace):
    names = [name for name in dir(trace) if not name.startswith("_")]
    names = [name for name in names if not callable(getattr(trace, name))]
    values = {name: getattr(trace, name) for name in names}
    values["wording"] = [trace.wording.line(line) for line in trace.line]
    return {
        name: list(value) if hasattr(value, "strides") else value for name, value in values.items()
    }


def test_a_pickle_keeps_every_attribute():
    traces = list(read(ROOT / "tests/data/formats/sample.trace"))
    for trace in [*traces, select(traces[0], []), parse("0: x := -1\n0: or8 x 0 -> 0")]:
        assert attributes(pickle.loads(pickle.dumps(trace))) == attributes(trace)


def test_numpy_views_a_column():
    assert numpy.asarray(parse("0: x := 3\n0: x := -4").stored).tolist() == [3, -4]
