"""Keeps the linear form of each model's axioms, and loads the code for that only if needed."""

from weakref import WeakKeyDictionary

from mmsat.kinds import FENCE, READ
from mmsat.model.syntax import Model
from mmsat.sorts import HALVES, UPDATES
from mmsat.trace import Trace

_WORTH_A_FORM_OF_ITS_OWN = 2000  # events

_forms: WeakKeyDictionary[Model, dict[tuple[int, bool, bool], Model | str]] = WeakKeyDictionary()


def linear_form(model: Model, trace: Trace) -> Model | str:
    """Views that allow `trace` just if the axioms of `model` do; or else what is in the way.

    A long trace gets views without the rules that are for sorts of event which it lacks.
    """
    if trace.size < _WORTH_A_FORM_OF_ITS_OWN:
        architecture = model.architecture
        absent = architecture.ignored | 1 << (READ | FENCE)
        absent |= UPDATES if architecture.splits else HALVES
        if model.is_isolation_level:  # an update rules out their simplest forms
            absent |= UPDATES & ~trace.sorts
        if isinstance(general := _form_for(model, architecture.known & ~absent, trace), Model):
            return general
    return _form_for(model, trace.sorts, trace)


def views_for(model: Model, trace: Trace) -> Model:
    """The model as views, if it has a linear form; otherwise as it is."""
    form = linear_form(model, trace) if model.axioms else model
    return model if isinstance(form, str) else form


def _form_for(model: Model, sorts: int, trace: Trace) -> Model | str:
    known, has_groups = _forms.setdefault(model, {}), len(trace.group) > 0
    key = sorts, has_groups, has_groups and trace.transactional
    if key not in known:
        from mmsat.model.linear import form_for
        from mmsat.model.linear.groups import Grouping

        grouping = Grouping.TRANSACTIONS if trace.transactional else Grouping.SIZES
        known.setdefault(key, form_for(model, sorts, grouping if has_groups else Grouping.NONE))
    return known[key]
