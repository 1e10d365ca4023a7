import random

import pytest

import mmsat
from mmsat.backends.lazy.candidates import Candidates
from mmsat.budget import Budget
from mmsat.model.catalogue import built_in_models
from mmsat.relations.sparse.blocks import Blocks
from mmsat.relations.sparse.graph import Graph
from mmsat.relations.sparse.links import Links
from mmsat.relations.sparse.plan import orders_own_writes
from mmsat.workloads.machines import Shape, simulate


def graphs(trace, model):
    sources = Candidates(trace).sources
    blocks = Blocks(trace, sources, sources)
    return [Graph(Links(trace), blocks, family, {}, Budget()) for family in model.families]


@pytest.mark.parametrize("locations", [2, 2000])
@pytest.mark.parametrize("name", built_in_models())
def test_a_graph_has_a_few_nodes_and_edges_for_each_event(name, locations):
    shape = Shape(ops=5000, threads=8, locations=locations, fences=0.1, rmws=0.1, stamps=True)
    trace = mmsat.parse(simulate("sc", shape))
    for graph in graphs(trace, mmsat.load_model(name)):
        assert graph.size <= 3 * len(trace)
        assert len(graph.before) <= 12 * len(trace)


def test_a_model_file_gets_the_same_graph_as_the_built_in_model_that_it_restates():
    trace = mmsat.parse(simulate("tso", Shape(ops=1000, fences=0.1)))
    text = "serialize all respecting po;[F] | [F];po | [R];po | [W];po;[W] forwarding"
    (mine,), (built_in,) = (
        graphs(trace, model) for model in (mmsat.parse_model(text), mmsat.load_model("tso"))
    )
    assert (list(mine.start), list(mine.before)) == (list(built_in.start), list(built_in.before))


def test_built_in_models_that_forward_keep_a_threads_writes_to_a_location_in_order():
    # `classify` refutes a trace by a piece of it, which is sound only then.
    families = [family for model in built_in_models().values() for family in model.families]
    assert {orders_own_writes(family) for family in families if family.forwarding} == {True}


def test_a_rule_for_the_viewer_alone_does_not_order_every_threads_writes():
    assert not orders_own_writes(mmsat.load_model("local").families[0])


def test_links_follow_each_thread_however_the_lines_are_mixed():
    links = Links(mmsat.parse("0: x := 1\n1: x := 2\n0: sync\n0: x == 1\n1: y == 0\n0: x == 2"))
    assert list(links.previous) == [-1, -1, 0, 2, 1, 3]
    assert list(links.previous_here) == [-1, -1, -1, 0, -1, 3]
    assert list(links.own_write) == [-1, -1, -1, 0, -1, 0]


@pytest.mark.parametrize("size", [5, 5000])
@pytest.mark.parametrize("step", [1, 4099, 2**49])
def test_real_time_holds_across_the_whole_range_of_stamps(size, step):
    ticks = random.Random(size).sample(range(-size, size), size)
    # Each write is its own thread's, so only its stamps can say that another came after it.
    lines = [f"w{tick}: x := {tick} @ {tick * step}:{tick * step}" for tick in ticks]
    lines += [f"a: y := 1 @ {-(2**63) + 1}:", f"b: y := 2 @ :{2**63 - 2}", "c: y := 3"]
    for seen in sorted(ticks)[-2:]:
        trace = mmsat.parse("\n".join([*lines, f"r: x == {seen} @ {size * step}:"]))
        assert bool(mmsat.check(trace, "linearizable")) == (seen == max(ticks))
