import random
import re
from itertools import combinations, pairwise
from xml.etree.ElementTree import fromstring

import pytest
from corpus import EXAMPLES, MODELS
from strategies import ALL_FEATURES, random_trace

from mmsat.checking import check, classify
from mmsat.formats import parse, read
from mmsat.model.catalogue import built_in_models, parse_model
from mmsat.report import html
from mmsat.report.drawing import Box, Drawing
from mmsat.report.hierarchy import hierarchy
from mmsat.report.layers import Layers
from mmsat.workloads.machines import Shape, simulate

STORE_BUFFERING = parse("0: x := 1\n0: y == 0\n1: y := 1\n1: x == 0")
MARKUP = "<img src=x onerror=alert(1)>"


def pictures(result):
    return [svg for part in result.html_evidence() for svg in part.iter("svg")]


def texts(svg):
    return [node.text for node in svg.iter("text")]


def numbers(node):
    values = list(map(float, node.get("points").split()))
    return list(map(complex, values[::2], values[1::2]))


def outlined(svg):
    sizes = (
        [float(r.get(key)) for key in ("x", "y", "width", "height")]
        for r in svg.iter("rect")
        if r.get("stroke")
    )
    return [
        Box(complex(x + width / 2, y + height / 2), width, height) for x, y, width, height in sizes
    ]


def test_a_cycle_has_a_column_for_each_thread_and_labelled_arrows():
    (svg,) = pictures(check(STORE_BUFFERING))
    assert {"thread 0", "thread 1", "x := 1", "y == 0"} <= set(texts(svg))
    assert sorted(text for text in texts(svg) if text in ("po", "fr")) == ["fr", "fr", "po", "po"]
    assert len({box.centre.real for box in outlined(svg)}) == 2


def test_a_timeline_has_a_row_for_each_event_in_the_witnesss_order():
    result = check(STORE_BUFFERING, "tso")
    (svg,) = pictures(result)
    rows = sorted((float(n.get("y")), n.text) for n in svg.iter("text") if n.text.isdigit())
    assert [int(line) for _, line in rows] == result.witness[0].order


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.trace")), ids=lambda path: path.stem)
def test_no_arrow_runs_through_an_event(path):
    for svg in pictures(check(next(read(path)))):
        for shaft in (line for group in svg.findall("g") for line in group.findall("polyline")):
            points = numbers(shaft)
            assert not any(box.covers(point) for box in outlined(svg) for point in points)


def test_every_sort_of_evidence_can_be_shown():
    rng = random.Random(3)
    for _ in range(80):
        trace = parse(random_trace(rng, ALL_FEATURES))
        result = check(trace, "sc" if trace.waits else rng.choice(MODELS))
        assert f'class="verdict {result.verdict}"' in result.to_html()


def test_the_hierarchy_gives_every_models_verdict_in_words_and_boxes_do_not_overlap():
    results = classify(STORE_BUFFERING)
    svg = hierarchy({name: result.verdict for name, result in results.items()})
    titles = {node.text for group in svg.iter("g") for node in group.findall("title")}
    assert len(titles) == len(built_in_models())
    assert {"sc: inconsistent", "tso: consistent", "linearizable: left out"} <= titles
    assert texts(svg).count("=") == 3
    for one, other in combinations(outlined(svg), 2):
        assert not one.covers(other.centre, other.width / 2, other.height / 2)


def test_layers_undo_a_crossing():
    layers = Layers([(node, 10) for node in "abcd"], [("a", "d"), ("b", "c")])
    assert (layers.x["a"] < layers.x["b"]) == (layers.x["d"] < layers.x["c"])


def test_users_text_stays_text():
    model = parse_model(f'serialize all respecting po as "{MARKUP}"', MARKUP)
    trace = parse(f"# {MARKUP}\n0: x := 1\n0: x == 0")
    page = html.page([check(trace, model).to_html(), html.notice(MARKUP, f"{MARKUP}\n\x1b")])
    assert "<img" not in page
    assert page.count("&lt;img") == 5
    assert "\x1b" not in page


@pytest.mark.parametrize("bug", [False, True])
def test_a_report_is_small_and_self_contained_for_a_long_trace(bug):
    trace = parse(simulate("sc", Shape(ops=20_000, threads=16, locations=16, bug=bug)))
    page = html.page([check(trace, "gdo").to_html()])
    assert len(page) < 250_000
    assert not any(word in page for word in ("<script", "<link", "src=", "href=", "url("))


def test_results_display_in_a_notebook_and_save_as_svg():
    for shown in (check(STORE_BUFFERING), classify(STORE_BUFFERING)):
        assert "<style>" in shown._repr_html_()
        assert shown.to_svg() in shown._repr_html_()
        assert fromstring(shown.to_svg()).tag == "{http://www.w3.org/2000/svg}svg"


@pytest.mark.parametrize("seed", range(4))
def test_in_a_crowd_no_arrow_passes_behind_a_box_and_no_label_hides_a_head(seed):
    rng, drawing = random.Random(seed), Drawing()
    boxes = [
        Box(complex(260 * column, 44 * row), 200, 30) for column in range(5) for row in range(6)
    ]
    for box in boxes:
        drawing.add(box)
    for _ in range(8):
        drawing.arrow(*rng.sample(boxes, 2), "fence")
    svg = drawing.svg("")
    for shaft in svg.iter("polyline"):
        ways = pairwise(numbers(shaft))
        points = [a + (b - a) * share for a, b in ways for share in (0, 0.5)]
        assert not any(box.covers(point, -1, -1) for box in boxes for point in points)
    labels = drawing.boxes[len(boxes) :]
    corners = [corner for head in svg.iter("polygon") for corner in numbers(head)]
    assert len(labels) == 8
    assert not any(label.covers(corner) for label in labels for corner in corners)


def test_a_violation_of_real_time_is_a_timeline_with_each_operations_node(tmp_path):
    entries = [(0, "write", 1, "n1"), (2, "write", 2, "n3"), (1, "read", 1, "n2")]
    (tmp_path / "h.edn").write_text(
        "".join(
            f'{{:process {process} :type :{kind} :f :{f} :value {value} :node "{node}"}}\n'
            for process, f, value, node in entries
            for kind in ("invoke", "ok")
        )
    )
    timeline = pictures(check(next(read(tmp_path / "h.edn"))))[0]
    bars = [
        group.find("rect") for group in timeline.findall("g") if group.find("title") is not None
    ]
    ends = [float(bar.get("x")) + float(bar.get("width")) * end for bar in bars for end in (0, 1)]
    assert (len(ends), ends) == (6, sorted(ends))
    assert re.findall(r"n\d", " ".join(texts(timeline))) == ["n1", "n3", "n2"]
    assert {"time", *"123456"} <= set(texts(timeline))


def test_a_wide_picture_has_a_narrow_twin_that_says_the_same():
    result = check(next(read(EXAMPLES / "independent-reads.trace")))
    wide, narrow = fromstring(result.to_html()).iter("{http://www.w3.org/2000/svg}svg")
    assert sorted(wide.itertext()) == sorted(narrow.itertext())
    assert float(narrow.get("width")) < 350 < float(wide.get("width"))


def test_a_rule_that_is_only_named_rt_gets_no_timeline():
    model = parse_model("let rt = [W] ; po\nacyclic rt | fr")
    assert len(pictures(check(STORE_BUFFERING, model))) == 1
