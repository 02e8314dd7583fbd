"""Times the peers for js/bench: a line of JSON in, a line of JSON out.

An array travels as {"file", "dtype"}, so both sides read the same bytes.
"""

import json
import signal
import sys
import tempfile
import time
import warnings

import numpy as np
import ot
import quantecon
import scipy

import bounds
import bridge
import solve

# Each takes the input and returns (methods, judge). A method is a function to time. judge
# turns what it returns into the answer to compare, or raises ValueError if it failed.
TASKS = {"bounds": bounds.prepare, "solve": solve.prepare, "bridge": bridge.prepare}

FIRST_LIMIT = 60
SECONDS_OF_RUNS = 0.6


def give_up(*_):
    raise TimeoutError


def timed(method, limit=0):
    signal.setitimer(signal.ITIMER_REAL, limit)
    try:
        start = time.perf_counter()
        result = method()
        return time.perf_counter() - start, result
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def race(methods, judge):
    """Finds the quickest method that works. One that takes twice the best so far is cut short."""
    best, failures = None, []
    for name, method in methods.items():
        try:
            seconds, result = timed(method, 2 * best["seconds"] + 0.1 if best else FIRST_LIMIT)
            answer = judge(result)
        except TimeoutError:
            continue
        except ValueError as failure:
            failures.append(f"{name} {failure}")
            continue
        # That run was the warm-up. Only one that lasted seconds needs none.
        if seconds < 3 and not (best and seconds > 1.5 * best["seconds"] + 0.01):
            runs = [timed(method)[0] for _ in range(max(1, min(50, int(SECONDS_OF_RUNS / seconds))))]
            seconds = min(seconds, *runs)
        if not best or seconds < best["seconds"]:
            best = {"method": name, "seconds": seconds, "answer": answer}
    return {**(best or {}), "failures": failures}


def read_array(value):
    return np.fromfile(value["file"], value["dtype"]) if "dtype" in value else value


def write_array(array):
    with tempfile.NamedTemporaryFile(dir=sys.argv[1], delete=False) as file:
        np.ascontiguousarray(array, np.float64).tofile(file)
    return {"file": file.name, "dtype": "float64"}


def main():
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGALRM, give_up)
    replies, sys.stdout = sys.stdout, sys.stderr
    solve.compile_loops()
    versions = {"NumPy": np, "SciPy": scipy, "QuantEcon": quantecon, "POT": ot}
    print(json.dumps(", ".join(f"{name} {m.__version__}" for name, m in versions.items())), file=replies, flush=True)
    for line in sys.stdin:
        request = json.loads(line, object_hook=read_array)
        reply = race(*TASKS[request["task"]](**request["input"]))
        print(json.dumps(reply, default=write_array), file=replies, flush=True)


main()
