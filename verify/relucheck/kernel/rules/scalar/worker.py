"""Z3 in a process of its own, so that it can always be stopped. A line of JSON comes in, and one goes out."""

import json
import math
import os
import queue
import signal
import sys
import threading
import time

MEGABYTES = 1000


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    queries: queue.Queue[str] = queue.Queue()
    deadline = math.inf

    def read() -> None:
        for line in sys.stdin:
            queries.put(line)
        os._exit(0)  # The parent has gone, perhaps while Z3 is running.

    def watch() -> None:
        while time.process_time() < deadline:
            time.sleep(0.1)
        os._exit(0)

    for task in (read, watch):
        threading.Thread(target=task, daemon=True).start()
    import z3

    z3.set_param("memory_max_size", MEGABYTES, "pp.decimal", True, "pp.decimal_precision", 80)
    while True:
        script, seconds = json.loads(queries.get())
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
