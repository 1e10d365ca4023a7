"""The web application: its routes, and the guards on every request."""

import re
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import BoundedSemaphore

from flask import Flask, Response, abort, g, render_template, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from mmsat.budget import Budget
from mmsat.decide import Verdict
from mmsat.errors import InputError, OutOfTimeError, UndecidedError
from mmsat.model.catalogue import built_in_models
from mmsat.processes.workers import Pool
from mmsat.report.html import style_sheet
from mmsat.web import litmus
from mmsat.web.answers import OWN_MODEL, Json, hierarchy_answer, json_answer, model_answer

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer"}
_STOPPED = "the check was stopped at the limit of"
_FIRST_EXAMPLE = "store-buffering"
_SOLVING_SHARE = 0.8  # of the time limit; the rest is for reading the trace and writing the answer


@dataclass(frozen=True)
class Limits:
    request_bytes: int = 1 << 20
    seconds: float = 10.0
    memory_bytes: int = 2 << 30
    checks_at_once: int = 4
    checks_waiting: int = 32


class Checker:
    """Answers requests within the limits, each in a process that does nothing else meanwhile."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.admitted = BoundedSemaphore(limits.checks_at_once + limits.checks_waiting)
        self.running = BoundedSemaphore(limits.checks_at_once)
        self.pool = Pool(limits.memory_bytes)

    def warm_up(self) -> None:
        """Two answers now load all that the first requests would have to."""
        trace = "0: x := 1\n1: x := 1\n1: x == 1\n1: x == 0"
        for answer in (
            partial(model_answer, trace, "sc", None),
            partial(hierarchy_answer, trace, {}),
        ):
            self.pool.call(partial(answer, self.limits.seconds), Budget())

    def check(self) -> Json:
        fields = _fields(trace=str, models=list, witness=bool, explain=bool)
        models = [_built_in(name) for name in fields.get("models", ())]
        if "models" in fields and not models:
            raise InputError("found no model, expected at least one")
        witness, explain = fields.get("witness", False), fields.get("explain", True)
        return self.run(partial(json_answer, fields["trace"], models, witness, explain))

    def view(self) -> Json:
        fields = _fields(trace=str, model=str, definition=str)
        name, definition = fields.get("model", "").lower(), fields.get("definition")
        ask = litmus.model_answer if litmus.is_a_test(fields["trace"]) else model_answer
        answer = self.run(partial(ask, fields["trace"], name, definition))
        is_own = definition is not None
        mistyped = name[:40] if not is_own and name not in _built_in_names() else ""
        page = render_template("answer.html", is_own=is_own, mistyped=mistyped, **answer)
        return {"html": page, **{key: answer.get(key) for key in ("model", "verdict", "blame")}}

    def hierarchy(self) -> Json:
        fields = _fields(trace=str, known=dict)
        try:
            known = {name: Verdict(verdict) for name, verdict in fields.get("known", {}).items()}
        except ValueError:
            raise InputError("the field 'known' must hold verdicts") from None
        ask = litmus.hierarchy_answer if litmus.is_a_test(fields["trace"]) else hierarchy_answer
        return self.run(partial(ask, fields["trace"], known))

    def run(self, answer: Callable[[float], Json]) -> Json:
        """Its time starts with its turn."""
        limits = self.limits
        if not self.admitted.acquire(blocking=False):
            abort(429, f"the server is at its limit of {limits.checks_waiting} waiting checks")
        try:
            with self.running:
                work = partial(answer, limits.seconds * _SOLVING_SHARE)
                return self.pool.call(work, Budget(limits.seconds))
        except OutOfTimeError:
            raise OutOfTimeError(f"{_STOPPED} {limits.seconds:g} s") from None
        except MemoryError:
            raise UndecidedError(f"{_STOPPED} {limits.memory_bytes >> 20:,} MB") from None
        finally:
            self.admitted.release()


def create_app(checker: Checker, hosts: Sequence[str] = ()) -> Flask:
    """`hosts` are the names, beside loopback's, that a request may be addressed to."""
    limits = checker.limits
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = limits.request_bytes
    app.before_request(partial(_require_host, {*LOOPBACK_NAMES, *map(str.lower, hosts)}))
    app.add_url_rule("/", "page", partial(_page, _examples(), limits))
    app.add_url_rule("/report.css", "style", lambda: Response(style_sheet(), mimetype="text/css"))
    for answer in (checker.check, checker.view, checker.hierarchy):
        app.add_url_rule(f"/{answer.__name__}", view_func=answer, methods=["POST"])
    for kind in (HTTPException, InputError, UndecidedError):
        app.register_error_handler(kind, partial(_refusal, limits))
    app.after_request(_with_headers)
    return app


def _require_host(names: set[str]) -> None:
    """Another site could point its own name at this machine. Flask's guard can't take IPv6."""
    name = re.sub(r":\d+$", "", request.headers.get("Host", "")).strip("[]").lower()
    if name not in names:
        abort(403, "this server does not answer to that name; see --allow-host")


def _page(examples: list[tuple[str, str]], limits: Limits) -> str:
    return render_template("page.html", examples=examples, limits=limits, nonce=_nonce())


def _nonce() -> str:
    """It lets the editor add its own style sheet to the page."""
    return str(g.setdefault("nonce", secrets.token_urlsafe()))


def _examples() -> list[tuple[str, str]]:
    """Each one's title and text. Installed, they are inside the package; in a checkout, beside."""
    package = Path(__file__).parent.parent
    folder = (
        package / "examples" if (package / "examples").is_dir() else package.parent / "examples"
    )
    traces = sorted(
        folder.glob("*.trace"), key=lambda path: (path.stem != _FIRST_EXAMPLE, path.stem)
    )
    paths = [*traces, *sorted(folder.glob("*.litmus"))]
    texts = (path.read_text(encoding="utf-8") for path in paths)
    titled = ((text.splitlines()[0].lstrip("# "), text) for text in texts)
    return [("a litmus test: " * litmus.is_a_test(text) + title, text) for title, text in titled]


def _fields(**types: type) -> Json:
    """Only JSON is taken: a browser won't let another site send that without our leave."""
    if not request.is_json:
        abort(415, "send JSON, with the header Content-Type: application/json")
    try:
        fields = request.get_json(silent=True)
    except RecursionError:
        fields = None
    if not isinstance(fields, dict) or "trace" not in fields:
        raise InputError('expected a JSON object such as {"trace": "0: x := 1"}')
    for name, value in fields.items():
        if name not in types:
            raise InputError(f"found the field {name[:40]!r}, expected one of: {', '.join(types)}")
        if not isinstance(value, types[name]):
            wanted = {str: "a string", list: "a list", bool: "true or false", dict: "an object"}
            raise InputError(f"the field {name!r} must be {wanted[types[name]]}")
    return fields


def _built_in(name: object) -> str:
    """The library would take any other name for the path of a model file."""
    if not isinstance(name, str) or name.lower() not in _built_in_names():
        names = ", ".join(_built_in_names())
        raise InputError(f"found the model {str(name)[:40]!r}, expected one of: {names}")
    return name.lower()


def _built_in_names() -> list[str]:
    return [*built_in_models(), *built_in_models(transactional=True)]


def _refusal(limits: Limits, error: Exception) -> tuple[Json, int]:
    match error:
        case InputError(line=0):
            return {"error": error.reason}, 400
        case InputError():
            place = {"line": error.line, "column": error.column}
            field = {"field": "definition"} if error.file == OWN_MODEL else {}
            return {"error": error.reason, **place, **field}, 400
        case RequestEntityTooLarge():
            return {"error": f"past the limit of {limits.request_bytes:,} bytes a request"}, 413
        case HTTPException():
            return {"error": error.description}, error.code or 500
    return {"error": str(error)}, 504 if isinstance(error, OutOfTimeError) else 500


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers["Content-Security-Policy"] = _POLICY.format(nonce=_nonce())
    return response
