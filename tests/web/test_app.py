import os
import re
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import replace
from functools import partial
from threading import Event

import pytest
from corpus import EXAMPLES

pytest.importorskip("flask")

from mmsat import precedents
from mmsat.backends import find_backend
from mmsat.budget import Budget
from mmsat.decide import decide
from mmsat.formats import read
from mmsat.model.catalogue import built_in_models
from mmsat.web import answers
from mmsat.web.app import Checker, Limits, create_app
from mmsat.workloads import programs
from mmsat.workloads.shape import Shape

STORE_BUFFERING = "0: x := 1\n0: y == 0\n1: y := 1\n1: x == 0\n"
VERDICTS = ("consistent", "inconsistent")
LIMITS = Limits(request_bytes=4096, memory_bytes=1 << 30, checks_at_once=1, checks_waiting=1)


@pytest.fixture(scope="module")
def checker():
    with closing((checker := Checker(LIMITS)).pool):
        yield checker


@pytest.fixture
def client(checker):
    return create_app(checker, ["Lab.example"]).test_client()


def test_the_endpoint_gives_every_models_verdict(client):
    answer = client.post("/check", json={"trace": STORE_BUFFERING}).json
    records = {record["model"]: record for record in answer["results"]}
    assert {*records, *answer["left_out"]} == set(built_in_models())
    assert records["sc"]["core"] == [1, 2, 3, 4]
    assert records["tso"] == {"model": "tso", "verdict": "consistent", "checked": True}
    assert "tso" in answer["strongest"]


def test_the_endpoint_takes_models_and_options(client):
    asked = {"trace": STORE_BUFFERING, "models": ["SC", "tso"], "witness": True, "explain": False}
    sc, tso = client.post("/check", json=asked).json["results"]
    assert (list(sc), list(tso)) == (
        ["checked", "model", "verdict"],
        ["checked", "model", "verdict", "witness"],
    )


def test_a_bad_trace_is_refused_with_its_line_and_column(client):
    response = client.post("/check", json={"trace": "0: x := 1\n0: x = 1"})
    assert (response.status_code, response.json["line"], response.json["column"]) == (400, 2, 6)


@pytest.mark.parametrize(
    "body",
    [
        "",
        "[]",
        "{}",
        "[" * 4000,
        '{"trace": 1}',
        '{"trace": ""}',
        '{"trace": "\\ud800"}',
        '{"trace": "0: x := 1", "models": "sc"}',
        '{"trace": "0: x := 1", "models": []}',
        '{"trace": "0: x := 1", "models": [[]]}',
        '{"trace": "0: x := 1", "backend": "sat"}',
    ],
    ids=lambda body: body[:40],
)
def test_a_malformed_request_gets_a_reason(client, body):
    response = client.post("/check", data=body, content_type="application/json")
    assert (response.status_code, bool(response.json["error"])) == (400, True)


def test_a_model_is_never_a_path(client, tmp_path):
    path = tmp_path / "mine.model"
    path.write_text("serialize all")
    response = client.post("/check", json={"trace": STORE_BUFFERING, "models": [str(path)]})
    assert (response.status_code, "expected one of" in response.json["error"]) == (400, True)
    view = partial(client.post, "/view")
    assert view(json={"trace": STORE_BUFFERING, "model": str(path)}).json["model"] == "sc"
    path.write_text("acyclic po")
    including = view(json={"trace": STORE_BUFFERING, "definition": f'include "{path}"'}).json
    assert (including["field"], "expected one of" in including["error"]) == ("definition", True)


def test_a_weak_model_that_is_hard_takes_the_witness_of_a_stronger_one(monkeypatch):
    def decide_unless_local(trace, model, backend, budget):
        is_search = backend is default and model.name == "local"
        return decide(trace, model, backend, Budget(0) if is_search else budget)

    default = find_backend("lazy")
    monkeypatch.setattr(answers, "find_backend", lambda _: default)
    monkeypatch.setattr(precedents, "decide", decide_unless_local)
    assert answers.model_answer(STORE_BUFFERING, "local", None, 60)["verdict"] == "consistent"
    assert answers.hierarchy_answer(STORE_BUFFERING, {}, 60)["verdicts"]["local"] == "consistent"


@pytest.mark.parametrize("known", [[], {"sc": "perhaps"}, {"sc": []}])
def test_known_verdicts_must_be_verdicts(client, known):
    asked = {"trace": STORE_BUFFERING, "known": known}
    assert client.post("/hierarchy", json=asked).status_code == 400


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *((host, 200) for host in ("localhost", "127.0.0.1:8000", "[::1]:80", "lab.example:1")),
        *((host, 403) for host in ("other.example", "localhost.other.example", "[::2]")),
    ],
)
def test_only_its_own_names_are_answered(client, host, status):
    assert client.get("/", headers={"Host": host}).status_code == status


def test_a_form_from_another_site_is_refused(client):
    body = '{"trace": "0: x := 1"}'
    assert client.post("/check", data=body, content_type="text/plain").status_code == 415
    assert "Access-Control-Allow-Origin" not in client.options("/check").headers


def test_a_request_past_the_size_limit_is_refused(client):
    response = client.post("/check", json={"trace": STORE_BUFFERING * 200})
    assert (response.status_code, "4,096 bytes" in response.json["error"]) == (413, True)


def test_checks_wait_their_turn_and_only_one_past_the_queue_is_refused(checker, monkeypatch):
    go, app = Event(), create_app(checker)
    monkeypatch.setattr(checker.pool, "call", lambda *_: {"done": go.wait(60)})

    def ask():
        return app.test_client().post("/check", json={"trace": STORE_BUFFERING}).status_code

    with ThreadPoolExecutor(3) as pool:
        asked = [pool.submit(ask) for _ in range(3)]
        next(as_completed(asked))
        go.set()
    assert sorted(each.result() for each in asked) == [200, 200, 429]


@pytest.mark.parametrize(
    ("work", "status", "reason"),
    [
        (partial(time.sleep, 60), 504, "limit of 0.2 s"),
        (partial(os._exit, 9), 500, "crashed"),
        (partial(bytearray, 2 << 30), 500, "limit of 1,024 MB"),
    ],
)
def test_the_server_outlives_a_check_that_fails(client, checker, monkeypatch, work, status, reason):
    call = checker.pool.call
    with monkeypatch.context() as patch:
        patch.setattr(checker, "limits", replace(LIMITS, seconds=0.2 if status == 504 else 60))
        patch.setattr(checker.pool, "call", lambda _, budget: call(work, budget))
        response = client.post("/check", json={"trace": STORE_BUFFERING})
    assert (response.status_code, reason in response.json["error"]) == (status, True)
    assert client.post("/check", json={"trace": STORE_BUFFERING}).status_code == 200


def test_transactions_get_the_isolation_levels_alone(client):
    asked = {"trace": (EXAMPLES / "write-skew.trace").read_text()}
    verdicts = client.post("/hierarchy", json=asked).json["verdicts"]
    assert set(verdicts) < set(built_in_models(transactional=True))
    assert (verdicts["snapshot-isolation"], verdicts["serializable"]) == VERDICTS
    assert client.post("/view", json={**asked, "model": "tso"}).json["model"] in verdicts
    assert {each["model"] for each in client.post("/check", json=asked).json["results"]} == {
        *verdicts
    }


@pytest.mark.parametrize(
    "condition", ["exists (0:EAX=0 /\\ 1:EAX=0)", "forall (0:EAX=1 \\/ 1:EAX=1)"]
)
def test_a_litmus_test_is_judged_by_the_state_that_it_asks_about(client, condition):
    code = "P0 | P1 ;\nMOV [x],$1 | MOV [y],$1 ;\nMOV EAX,[y] | MOV EAX,[x] ;"
    asked = {"trace": f"X86 <img>\n{{ }}\n{code}\n{condition}"}
    verdicts = client.post("/hierarchy", json=asked).json["verdicts"]
    assert (verdicts["tso"], verdicts["sc"]) == VERDICTS
    shown = client.post("/view", json=asked).json
    assert (shown["model"], ">allowed<" in shown["html"]) == ("tso", True)
    assert "<img" not in shown["html"]
    assert client.post("/view", json={"trace": "X86 SB\n{ }\nP0 ;\nHALT ;"}).json["line"] == 4


def test_the_help_has_every_word_that_the_examples_use(client):
    told = set(re.findall(r"\w+", client.get("/").text.partition('id="syntax"')[2]))
    for path in EXAMPLES.glob("*.trace"):
        trace, text = next(read(path)), re.sub(r"#.*|\[\w+\]|=\w+", "", path.read_text())
        names = {*map(str, trace.threads), *map(str, trace.locations)}
        assert set(re.findall(r"\b[A-Za-z]\w*", text)) - names <= told, path


def test_the_editor_is_sent_the_lines_that_the_answer_quotes():
    broken_lock = programs.simulate("lock", Shape(ops=1000, bug=True))  # its core is long
    answer = answers.model_answer(broken_lock, "sc", None, 60)
    assert answer["blame"] == [*map(int, re.findall(r"<th>line (\d+)", answer["evidence"]))]
