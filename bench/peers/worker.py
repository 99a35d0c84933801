"""Answers the harness for the module that is named; harness/contest.py has the protocol."""

import json
import resource
import sys
from importlib import import_module
from pathlib import Path
from time import perf_counter

import numpy as np
from harness.work import Work

from .job import Job


def seconds_per_call(job: Job, budget: float) -> float:
    start = perf_counter()
    calls = 0
    while not calls or perf_counter() - start < budget:
        job.run()
        calls += 1
    return (perf_counter() - start) / calls


def serve(module: str) -> None:
    library = import_module(f"peers.{module}")
    for request in map(json.loads, sys.stdin):
        if "work" in request:
            work = Work(**request["work"])
            start = perf_counter()
            job = library.prepare(work)
            prepared = perf_counter()
            result = job.run()
            reply = {
                "seconds": perf_counter() - prepared,
                "prepare_seconds": prepared - start,
                "version": library.VERSION,
            }
            np.asarray(job.output(result), float).tofile(Path(work.folder, "output"))
        else:
            if request["warm_up"]:
                seconds_per_call(job, request["warm_up"])
            reply = {"seconds": seconds_per_call(job, request["budget"])}
        # Only the command line's memory is reported, and it runs as a child.
        reply["megabytes"] = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
