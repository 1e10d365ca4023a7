"""The largest litmus tests that are run."""

MAX_BYTES = 1 << 20
MAX_INSTRUCTIONS = 400  # in a thread, and on one path through it
MAX_THREADS = MAX_LOCATIONS = 256
MAX_EVENTS = 256  # in an execution
MAX_PATHS = 4096  # through a thread
MAX_DEPTH = 50  # of brackets and blocks
UNROLL = 2  # how often a loop may go round again; herd7's default
