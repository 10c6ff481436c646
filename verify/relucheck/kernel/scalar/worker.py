"""Z3 in a process of its own, so that it can always be stopped. One JSON string a line comes in, and one goes out."""

import json
import os
import queue
import signal
import sys
import threading


def _read(queries: "queue.Queue[str]") -> None:
    for line in sys.stdin:
        queries.put(line)
    os._exit(0)  # The parent has gone, perhaps while Z3 is running.


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    queries: queue.Queue[str] = queue.Queue()
    threading.Thread(target=_read, args=(queries,), daemon=True).start()
    import z3

    z3.set_param("memory_max_size", 1000, "pp.decimal", False)
    while True:
        context = z3.Context()  # A new one each time, so that no answer depends on earlier queries.
        try:
            answer = z3.Z3_eval_smtlib2_string(context.ref(), json.loads(queries.get()))
        except z3.Z3Exception as error:
            answer = error.value.decode() if isinstance(error.value, bytes) else str(error.value)
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    serve()
