"""What `--initial` means to a draft."""

import re
from operator import index

from mmsat.errors import InputError
from mmsat.formats import bits
from mmsat.formats.draft import NIL_INDEX, Draft
from mmsat.formats.limits import LARGEST, SMALLEST
from mmsat.formats.source import quote
from mmsat.trace.events import UNRECORDED

_NUMBER = r"(?i)([-+]?[0-9]{1,20})|[-+]?0x[0-9a-f]{1,16}"


def resolve(draft: Draft) -> int:
    """Set the draft's `initial`, once its events have named their values."""
    given = draft.given_initial
    text = given if isinstance(given, str) else str(index(given))  # type: ignore[arg-type]
    if text == UNRECORDED:
        draft.starts_unknown = True
        return 0
    number = _number(text)
    draft.initial_is_named = True
    if text.lower() in ("nil", "null"):
        draft.initial = NIL_INDEX
    elif number is not None and not _is_name(draft, text):
        draft.initial_is_named = False
        draft.initial = number if number < 0 else bits.as_signed(number)
    elif draft.value_names is None:
        reason = f"found --initial {quote(text)}, expected a 64-bit number, nil or ?"
        raise InputError(f"{reason}, as the trace has no other values", draft.file)
    else:
        spelling = _bytes(
            text if _is_name(draft, text) or text[:1] in ('"', ":") else _quoted(text)
        )
        draft.initial = draft.name_value(spelling, 0, len(spelling))
    return 0


def _number(text: str) -> int | None:
    match = re.fullmatch(_NUMBER, text)
    number = int(text, 10 if match[1] else 16) if match else None
    return number if number is None or SMALLEST <= number <= LARGEST else None


def _is_name(draft: Draft, text: str) -> bool:
    spelling = _bytes(text)
    if draft.value_names is None or not spelling:
        return False
    return draft.value_names.find_word(spelling, 0, len(spelling)) >= 0


def _quoted(text: str) -> str:
    """A shell takes the quotes off a string."""
    import json

    return json.dumps(text, ensure_ascii=False)


def _bytes(text: str) -> bytes:
    return text.encode(errors="backslashreplace")
