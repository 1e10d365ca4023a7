"""A question to put to every backend, and the ones that users' files ask."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from mmsat.decide import Verdict, require_meaning
from mmsat.formats import read
from mmsat.formats.writer import to_text
from mmsat.model.catalogue import load_model
from mmsat.model.syntax import Model


@dataclass(frozen=True)
class Case:
    """
    Attributes:
        text: the trace.
        expected: the verdict, if it is known by construction.
        axis, size: what a scaling plot varies, and how much of it this case has.
    """

    name: str
    model: Model
    text: str
    expected: Verdict | None = None
    axis: str | None = None
    size: int | None = None

    @cached_property
    def digest(self) -> str:
        """Differs if the trace or the model does, so that a stale row is never taken for new."""
        return sha256(ascii((self.text, self.model.text)).encode()).hexdigest()[:16]


def file_cases(
    files: Iterable[str], models: list[Model], format: str | None, initial: str | None
) -> Iterator[Case]:
    """Without `models`, each trace has its default. Raises `InputError` at the first bad trace."""
    for file in files:
        traces = list(read(file, format, initial=initial))
        for number, trace in enumerate(traces):
            name, text = f"{file}#{number}" if len(traces) > 1 else file, to_text(trace)
            for model in models or [load_model(trace.default_model)]:
                require_meaning(trace, model)
                yield Case(name, model, text)
