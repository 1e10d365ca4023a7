"""The codes on a tape."""

# What a token is.
NIL = 0
INTEGER = 1  # of 64 bits
NAME = 2  # any other scalar, in the one spelling that equal values get
UNREAD = 3  # a scalar, or junk, that only the library can tell
SEQUENCE = 4
MAP = 5
SET = 6

ABSENT = -1  # in place of a token

# What a byte is to the tokenizer. Those below `BLANK` go on a word.
LETTER, DIGIT, MARK, HASH, CARET, BLANK, NEWLINE, COMMENT, QUOTE, BACKSLASH = range(10)
OPENER, CLOSER, END = range(10, 13)

# The syntaxes.
EDN = 0
EDN_LINE = 1  # no form goes past the end of its line
JSON = 2
