"""The words after an operation in trace text: its mark, `reserved`, and its dependencies."""

from mmsat.formats.cursor import Cursor, keyword
from mmsat.formats.draft import RESERVED, Draft
from mmsat.formats.labels import Labels
from mmsat.formats.numbering import Numbering
from mmsat.formats.spelling import DEPENDENCIES, MARKS
from mmsat.kinds import FENCE, Mark

R_R = Mark.R_R
_RESERVED = keyword("reserved")
_SIDE = "'r', 'w' or 'rw'"
_AFTER_ACCESS = "a mark such as 'acquire', a dependency such as 'addr=a', or the end of the line"
_AFTER_FENCE = "a kind of fence such as 'r,rw', 'tso' or 'acquire', or the end of the line"

_dependencies, _sides = Numbering(), Numbering()
for _word in DEPENDENCIES:
    _dependencies.of_number(keyword(_word))
for _word in ("r", "w", "rw"):
    _sides.of_number(keyword(_word))
_short_marks = {keyword(_word): int(_mark) for _word, _mark in MARKS.items() if "," not in _word}


def read_word(cursor: Cursor, draft: Draft, labels: Labels, event: int) -> int:
    cursor.word("a word")
    dependency = _dependencies.find_number(cursor.keyword)
    if dependency >= 0:
        cursor.expect(ord("="))
        draft.add_dependency(dependency, labels.earlier(cursor), event)
        while cursor.take(ord(",")):
            draft.add_dependency(dependency, labels.earlier(cursor), event)
        return 0
    if cursor.keyword == _RESERVED:
        return draft.set_mark(event, RESERVED)
    start = cursor.start
    mark = _mark_of(cursor, draft.kind[event] == FENCE)
    if len(draft.mark) and draft.mark[event] & ~RESERVED:
        raise cursor.error("only one mark; 'acq_rel' both acquires and releases", start)
    return draft.set_mark(event, mark)


def _mark_of(cursor: Cursor, on_fence: bool) -> int:
    """The mark that starts with the latest word."""
    before = _sides.find_number(cursor.keyword) if on_fence else -1
    if before >= 0:
        cursor.expect(ord(","))
        cursor.word(_SIDE)
        after = _sides.find_number(cursor.keyword)
        if after < 0:
            raise cursor.error(_SIDE, cursor.start)
        return R_R + 3 * before + after
    # A word that is too long for a keyword has to be spelled out.
    mark = _short_marks.get(cursor.keyword) if cursor.keyword else MARKS.get(cursor.name().lower())
    if mark is None:
        raise cursor.error(_AFTER_FENCE if on_fence else _AFTER_ACCESS, cursor.start)
    return mark
