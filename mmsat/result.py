"""What a check returns."""

from mmsat.decide import Decision, Verdict
from mmsat.errors import UndecidedError
from mmsat.model.syntax import Model
from mmsat.trace import Trace


class Result:
    """The verdict on one trace under one model."""

    def __init__(
        self, trace: Trace, model: Model, decision: Decision, timeout: float | None = None
    ) -> None:
        self.trace = trace
        self.model = model
        self.decision = decision
        self.verdict = decision.verdict
        self.reason = decision.reason
        self.timeout = timeout

    def __bool__(self) -> bool:
        if self.verdict is Verdict.UNKNOWN:
            raise UndecidedError(f"the verdict is unknown: {self.reason}")
        return self.verdict is Verdict.CONSISTENT


class Classification(dict[str, Result]):
    """The result under each built-in model, strongest first.

    Attributes:
        left_out: why a model has no result, by its name.
    """

    def __init__(self, results: dict[str, Result], left_out: dict[str, str]) -> None:
        super().__init__(results)
        self.left_out = left_out
