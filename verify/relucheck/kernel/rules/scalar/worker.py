"""Z3 in a process of its own, so that it can always be stopped. A line of JSON comes in, and one goes out."""

import json
import math
import os
import signal
import sys
import threading
import time

import z3

MEGABYTES = 1000


def serve() -> None:
    parent, deadline = os.getppid(), math.inf

    def watch() -> None:
        while time.process_time() < deadline and os.getppid() == parent:
            time.sleep(0.1)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    z3.set_param("memory_max_size", MEGABYTES, "pp.decimal", True, "pp.decimal_precision", 80)
    for script, seconds in map(json.loads, sys.stdin):
        deadline = time.process_time() + seconds
        context = z3.Context()  # A new one each time, so that no answer depends on earlier queries.
        try:
            answer = z3.Z3_eval_smtlib2_string(context.ref(), script)
        except z3.Z3Exception:
            answer = ""
        deadline = math.inf
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    serve()
