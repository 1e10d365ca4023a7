"""Records a history from a PostgreSQL server at each SQL isolation level, and classifies it.

    ./run python examples/postgres.py "host=localhost dbname=scratch"

It makes a table of its own there, and drops it. The status is 1 unless each level's promise holds.
"""

import random
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import monotonic_ns

import psycopg
from psycopg import IsolationLevel
from psycopg.errors import SerializationFailure

import mmsat

CLIENTS, TRANSACTIONS, KEYS, STEPS = 4, 150, 8, 4
PROMISES = {
    IsolationLevel.READ_COMMITTED: "read-committed",
    IsolationLevel.REPEATABLE_READ: "snapshot-isolation",
    IsolationLevel.SERIALIZABLE: "serializable",
}
SELECT = "SELECT value FROM mmsat_example WHERE key = %s"
UPDATE = "UPDATE mmsat_example SET value = %s WHERE key = %s"


def run_client(server, level, client):
    """Each of its transactions: when it began, its steps, whether it committed, when it ended."""
    rng, history = random.Random(client), []
    values = iter(range(1 + client, sys.maxsize, CLIENTS))  # no two writes have the same
    with psycopg.connect(server) as connection:
        connection.isolation_level = level
        for _ in range(TRANSACTIONS):
            begin, steps, committed = monotonic_ns(), [], True
            try:
                for key in sorted(rng.choices(range(KEYS), k=STEPS)):  # in order, so no deadlock
                    if rng.random() < 0.7:
                        [value] = connection.execute(SELECT, [key]).fetchone()
                        steps.append((mmsat.Builder.read, key, value))
                    else:
                        steps.append((mmsat.Builder.write, key, value := next(values)))
                        connection.execute(UPDATE, [value, key])
                connection.commit()
            except SerializationFailure:
                connection.rollback()
                committed = False
            history.append((begin, steps, committed, monotonic_ns()))
    return history


def record(server, level):
    with psycopg.connect(server, autocommit=True) as setup:
        setup.execute("CREATE TABLE mmsat_example (key int PRIMARY KEY, value bigint)")
        try:
            setup.execute("INSERT INTO mmsat_example SELECT generate_series(0, %s), 0", [KEYS - 1])
            with ThreadPoolExecutor(CLIENTS) as pool:
                histories = list(pool.map(partial(run_client, server, level), range(CLIENTS)))
        finally:
            setup.execute("DROP TABLE mmsat_example")
    builder = mmsat.Builder(level.name)
    for client, history in enumerate(histories):
        for begin, steps, committed, end in history:
            builder.begin(client, begin)
            for add, key, value in steps:
                add(builder, client, f"key{key}", value)
            (builder.commit if committed else builder.abort)(client, end)
    return builder.build()


def main(server):
    kept = True
    for level, promise in PROMISES.items():
        results = mmsat.classify(record(server, level), timeout=60)
        print(f"{level.name.replace('_', ' ')} promises {promise}: {results[promise].verdict}")
        print(f"  strongest that hold: {', '.join(results.strongest) or 'none'}")
        print(f"  weakest that fail: {', '.join(results.weakest_failing) or 'none'}")
        kept &= results[promise].verdict == "consistent"
    return 0 if kept else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
