"""A scene as JSON and in words: its locks, its proof, and the sources that it dismisses."""

from itertools import groupby

from mmsat.explain.proof import Split, Topic
from mmsat.explain.scenes import Scene
from mmsat.explain.scenes.locks import Section
from mmsat.explain.scenes.sources import Dismissal, Ground
from mmsat.kinds import NONE
from mmsat.model.syntax import Model
from mmsat.report.phrases import Sentence
from mmsat.report.proof_json import Json, ProofWriter
from mmsat.report.words import Narrator
from mmsat.trace import Trace

_GROUNDS = {
    Ground.ENDED: "ended before line {} began",
    Ground.NOT_BEGUN: "began after line {} ended",
    Ground.EARLIER: "is before line {} in its thread",
    Ground.LATER: "is after line {} in its thread",
    Ground.FAR: "is further off",
}
_ASSUMED = "The search ruled out those further off too, but for no short reason."


def scene_json(scene: Scene, whole: Trace, model: Model) -> Json:
    def line(event: int) -> int | None:
        return None if event == NONE else whole.line[event]

    record = {
        "proof": scene.proof and ProofWriter(scene.taken.trace, model).proof(scene.proof),
        "sections": [{"acquire": line(a), "release": line(r)} for a, r in scene.sections],
        "dismissed": [
            {"read": line(read), "reason": str(ground), "writes": count, "by": line(by)}
            for read, ground, count, by in scene.dismissals
        ],
    }
    return {key: value for key, value in record.items() if value}


def tell_scene(scene: Scene, whole: Trace, narrator: Narrator) -> list[Sentence]:
    place, proof = [*scene.taken.events].index, scene.proof
    narrator.acquires = [place(acquire) for acquire, _ in scene.sections]
    told = []
    if len(scene.sections) > 1:
        sections = sorted(scene.sections)
        if isinstance(proof, Split) and proof.question.topic is Topic.TURN:
            one, other = (whole.thread[acquire] for acquire, _ in scene.sections)
            who = "A thread was twice" if one == other else "Two threads were"
            spans = ", and ".join(_span(whole, section) for section in sections)
            told.append(Sentence(f"{who} inside one lock: {spans}."))
        else:
            held = [Sentence(_span(whole, section)) for section in sections]
            told.append(Sentence("The threads inside a lock must take turns:", held))
    if proof and not (isinstance(proof, Split) and not proof.cases):
        told += narrator.argument(proof)
    for read, dismissals in groupby(scene.dismissals, key=lambda each: each.read):
        write = f"write of {narrator.quotes.value(place(read), whole.loaded[read])}"
        grounds = ", or ".join(_ground(whole, each) for each in dismissals)
        others = f"every other {write} to {narrator.place(place(read))}"
        told.append(Sentence(f"For line {whole.line[read]}, {others} {grounds}."))
    if scene.assumes:
        told.append(Sentence(_ASSUMED))
    return told


def _span(whole: Trace, section: Section) -> str:
    acquire, release = section
    lock = whole.locations[whole.location[acquire]]
    thread = whole.threads[whole.thread[acquire]]
    end = "on" if release == NONE else f"to {whole.line[release]}"
    return f"thread {thread} held {lock} from line {whole.line[acquire]} {end}"


def _ground(whole: Trace, dismissal: Dismissal) -> str:
    _, ground, count, by = dismissal
    return f"{_GROUNDS[ground].format(whole.line[max(by, 0)])} ({count:,})"
