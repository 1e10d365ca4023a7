"""The codes that the compiled modules of this package share."""

# Whether an event happened; see `Presence`.
CERTAIN = 0
OPTIONAL = 1
IDLE = 2

# Bits of `Program.held`.
KEPT = 1  # an optional event may read the token
FINAL = 2  # memory must end with it
