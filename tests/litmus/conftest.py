from commands import scratch  # noqa: F401
