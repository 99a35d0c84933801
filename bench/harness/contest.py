"""Runs one case. Each contestant is a process that answers a line of JSON with another:

{"work": Work}               Prepares, runs once and writes doubles to `output` in the folder.
{"warm_up": s, "budget": s}  Runs for the first time untimed, and then for at least the second.

Both replies give `seconds` for one call, and the peak `megabytes`.
"""

import json
import os
import signal
import subprocess
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from . import checks, contestants, inputs
from .case import JAX_ON_ONE, Case
from .results import OURS, Entry, Result
from .work import Work

TURN_SECONDS = 0.025
WARM_UP_SECONDS = 0.005
# A call this long warms up within itself; past the second, its first run is the measurement.
LONG_SECONDS = 0.1
ONCE_SECONDS = 5


class Worker:
    """Stopped between its turns, so that its idle threads cannot spin into another's."""

    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(
            command, env=environment, stdin=pipe, stdout=pipe, text=True
        )

    def ask(self, **request: Any) -> dict[str, Any]:
        assert self.process.stdin and self.process.stdout
        self.process.send_signal(signal.SIGCONT)
        with suppress(BrokenPipeError):  # A worker that has died is reported below.
            print(json.dumps(request), file=self.process.stdin, flush=True)
        reply = self.process.stdout.readline()
        if not reply:
            raise ChildProcessError(f"exited with status {self.process.wait()}")
        self.process.send_signal(signal.SIGSTOP)
        return json.loads(reply)

    def ticks(self) -> int:
        """The CPU time of the process and its children."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15]))

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()


def foreign_seconds(workers: Iterable[Worker]) -> float:
    """A clock of the CPU time that all but these workers take, the hypervisor included."""
    user, nice, system, _, _, _, _, stolen = map(int, Path("/proc/stat").read_text().split()[1:9])
    ticks = user + nice + system + stolen - sum(worker.ticks() for worker in workers)
    return ticks / os.sysconf("SC_CLK_TCK")


@contextmanager
def busy_core() -> Iterator[None]:
    core = str(max(os.sched_getaffinity(0)))
    spinner = subprocess.Popen(["taskset", "--cpu-list", core, "sh", "-c", "while :; do :; done"])
    try:
        yield
    finally:
        spinner.kill()
        spinner.wait()


@dataclass
class Arena:
    build: Path
    images: dict[str, Path]
    rounds: int
    versions: dict[str, str] = field(default_factory=dict)
    workers: dict[tuple[str, int, str], Worker] = field(default_factory=dict)

    def close(self, keep: tuple[str, ...] = ()) -> None:
        for key, worker in list(self.workers.items()):
            if not key[0].startswith(keep) or worker.process.poll() is not None:
                self.workers.pop(key).close()

    def race(self, case: Case) -> Result:
        threads = 1 if case.threads == "one" else len(os.sched_getaffinity(0))
        result = Result(case.name, threads, case.work.precision, case.isa, case.work.flops)
        result.samples = case.work.m * case.work.epochs * (case.work.kind == "train")
        with TemporaryDirectory(prefix="simdnn-bench-") as folder:
            work = self.write_inputs(case, folder)
            running = self.prepare(case, work, result)
            if case.busy:
                with busy_core():
                    self.take_turns(running, result, 4 * TURN_SECONDS)
            else:
                start, foreign = time.monotonic(), foreign_seconds(running.values())
                self.take_turns(running, result, TURN_SECONDS)
                foreign = foreign_seconds(running.values()) - foreign
                # The constant allows for the coarseness of the kernel's clock.
                result.disturbed = foreign > 0.05 + 0.2 * (time.monotonic() - start)
        # These are slow to start. Ours start afresh, so that their peak memory is one case's.
        self.close(keep=("jax", "torch", "numpy"))
        return result

    def write_inputs(self, case: Case, folder: str) -> Work:
        work = replace(case.work, folder=folder)
        if work.kind == "command":
            action, source, *options = work.arguments
            data = inputs.command_data(source, self.images, Path(folder))
            return replace(work, arguments=[action, str(data), *options])
        inputs.write_arrays(work, case.source, case.density, self.images)
        return work

    def worker(self, name: str, entry: contestants.Contestant, result: Result) -> Worker:
        key = (name, 1 if entry.one_thread else result.threads, result.isa)
        if key not in self.workers:
            terms = (entry, key[1], result.isa, self.build)
            self.workers[key] = Worker(contestants.command(*terms), contestants.environment(*terms))
        return self.workers[key]

    def prepare(self, case: Case, work: Work, result: Result) -> dict[str, Worker]:
        """Runs each contestant once and checks it. Returns those that are to take turns."""
        running = {}
        reference = None
        for name in (OURS, *case.peers):
            entry = contestants.contestant(name, work)
            if name in JAX_ON_ONE and result.threads == 1:
                continue  # It would repeat the plain entry.
            worker = self.worker(name, entry, result)
            try:
                reply = worker.ask(work=asdict(replace(work, variant=entry.variant)))
            except ChildProcessError as error:
                result.faults.append(f"{name} {error}")
                continue
            self.versions[name + " (AVX2)" * (result.isa == "avx2")] = reply["version"]
            output = np.fromfile(Path(work.folder, "output"))
            if reference is None:
                reference = output
                result.peak_gflops = reply.get("peak_gflops", 0)
            elif fault := checks.disagreement(work, reference, output):
                result.faults.append(f"{name} {fault}")
            result.entries[name] = Entry(
                prepare_seconds=reply["prepare_seconds"],
                first_seconds=reply["seconds"],
                megabytes=reply["megabytes"] if name == OURS else 0,
                accuracy=checks.accuracy(case, work, output, self.images),
            )
            if reply["seconds"] > ONCE_SECONDS and work.kind in ("fit", "command"):
                result.entries[name].seconds.append(reply["seconds"])
            else:
                running[name] = worker
        return running

    def take_turns(self, running: dict[str, Worker], result: Result, budget: float) -> None:
        """Slow cases get fewer rounds, but never under three."""
        names = list(running)
        deadline = time.monotonic() + 0.4 * self.rounds
        for number in range(self.rounds):
            if number >= 3 and time.monotonic() > deadline:
                break
            for name in names:
                entry = result.entries[name]
                short = min([entry.first_seconds, *entry.seconds]) < LONG_SECONDS
                reply = running[name].ask(warm_up=WARM_UP_SECONDS * short, budget=budget)
                entry.seconds.append(reply["seconds"])
            names = names[1:] + names[:1]
