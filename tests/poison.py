"""A model that kills the process that checks a certain trace, as a crash or the kernel would."""

import os
import signal

from mmsat.model.catalogue import load_model
from mmsat.model.syntax import Model

THREADS = 7
DEADLY = "".join(f"{thread}: x := {thread + 1}\n" for thread in range(THREADS))


class Poisoned(Model):
    def views(self, thread_count):
        if thread_count == THREADS:
            os.kill(os.getpid(), signal.SIGKILL)
        return super().views(thread_count)


def poisoned(name):
    model = load_model(name)
    return Poisoned(**{field: getattr(model, field) for field in Model.__dataclass_fields__})
