"""Races simdnn against its peers, prints the ratios and writes them as JSON."""

import argparse
import json
import os
import platform
import re
import shlex
import signal
import subprocess
import sys
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

from . import contestants, verdicts
from .case import Case, Suite
from .contest import Arena
from .kernel_suites import LAYER_SHAPES, kernel_suites, random_shapes
from .results import OURS, Run, Table
from .training_suites import training_suites

ROOT = Path(__file__).parents[2]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "bench/run",
        description=__doc__,
        epilog="Also: bench/run micro; bench/run compare OLD NEW; bench/run publish RESULTS CHART.",
    )
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help="see --list (default: all)")
    add("--list", action="store_true", help="name the chosen suites and cases, and stop")
    add("--filter", default="", metavar="REGEX", help="only the cases whose name matches")
    add("--shape", action="append", metavar="MxNxK[:NT]", help="replaces the products' shapes")
    add("--peers", default="", metavar="REGEX", help="only the peers that match, or none")
    add("--threads", choices=("one", "all", "both"), default="all")
    add("--precision", choices=("f32", "f64"), default="f32")
    add("--isa", choices=("native", "avx2"), default="native", help="for every contestant")
    add("--rounds", type=int, default=7, help="turns for each contestant (default: 7)")
    add("--seed", type=int, default=1, help="draws the random shapes and networks")
    add("--count", type=int, default=12, help="of the random shapes and networks (default: 12)")
    add("--mnist", type=Path, default=ROOT / "data/mnist", metavar="DIR")
    add("--fashion", type=Path, default="/usr/share/datasets/fashion-mnist", metavar="DIR")
    add("--build", type=Path, default=ROOT / "build-bench", metavar="DIR")
    add("--build-only", action="store_true", help="build what the cases need, and stop")
    add("--json", type=Path, metavar="FILE", help="default: a new file in the build folder")
    return parser.parse_args()


def choose(options: argparse.Namespace) -> list[tuple[str, Suite]]:
    """The suites to run, once for each thread count, with the terms of each case filled in."""
    shapes = options.shape or [*LAYER_SHAPES, *random_shapes(options.seed, options.count)]
    suites = kernel_suites(options.precision, shapes)
    suites |= training_suites(options.precision, options.seed, options.count)
    if unknown := set(options.suites) - set(suites):
        sys.exit(f"bench: no suite is named {min(unknown)}; there are {', '.join(suites)}")

    def settle(case: Case, threads: str) -> Case:
        peers = [peer for peer in case.peers if re.search(options.peers, peer)]
        isa = case.isa or options.isa
        if isa == "avx2":  # XLA's limit does not reach the libraries that do its products.
            peers = [peer for peer in peers if not peer.startswith("jax")]
        return replace(case, peers=peers, threads=case.threads or threads, isa=isa)

    def wanted(case: Case) -> bool:
        if not re.search(options.filter, case.name):
            return False
        if case.source.startswith("mnist") and not options.mnist.is_dir():
            print(f"bench: leaving out {case.name}: run tools/get-mnist, or give --mnist")
            return False
        return True

    chosen: list[tuple[str, Suite]] = []
    for name in options.suites or suites:
        cases = list(filter(wanted, suites[name].cases))
        for threads in ("all", "one") if options.threads == "both" else (options.threads,):
            suite = replace(suites[name], cases=[settle(case, threads) for case in cases])
            if cases and (name, suite) not in chosen:
                chosen.append((name, suite))
    return chosen


def build(folder: Path, cases: list[Case]) -> None:
    peers = str(Path(os.environ["SIMDNN_PEERS"], "openblas").absolute())
    settings = folder / "meson-info/intro-buildoptions.json"
    configured = settings.exists()
    if not configured or json.dumps(peers) not in settings.read_text():
        setup = ["meson", "setup", str(folder), str(ROOT), f"-Dbench_peers={peers}"]
        subprocess.run(setup + ["--reconfigure"] * configured, check=True, stdout=subprocess.PIPE)
    targets = {
        contestants.build_target(contestants.contestant(name, case.work), case.isa)
        for case in cases
        for name in (OURS, *case.peers)
    }
    if subprocess.call(["ninja", "--quiet", "-C", folder, *filter(None, targets)]):
        sys.exit("bench: the build failed")


def about() -> dict[str, str]:
    def output(*command: str) -> str:
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout

    cpu = dict(re.findall(r"^\s*(.+?): +(.+)$", output("env", "LC_ALL=C", "lscpu"), re.MULTILINE))
    facts = ("CPU family", "Model", "L1d cache", "L2 cache", "L3 cache")
    return {
        "command": shlex.join(["bench/run", *sys.argv[1:]]),
        "date": date.today().isoformat(),
        "commit": output("git", "describe", "--always", "--dirty").strip(),
        "cpu": "; ".join(
            [cpu["Model name"], *(f"{key} {cpu[key]}" for key in facts if key in cpu)]
        ),
        "cores": str(len(os.sched_getaffinity(0))),
        "system": f"{platform.system()} {platform.machine()}",
        "compiler": output("c++", "--version").partition("\n")[0],
    }


def race_suite(arena: Arena, suite: Suite, table: Table) -> None:
    print(f"\n{table.suite}: {table.title}")
    width = max(len(case.name) for case in suite.cases)
    for case in suite.cases:
        result = arena.race(case)
        result.target = case.ratio
        result.misses = verdicts.misses(case, result) if OURS in result.entries else []
        table.results.append(result)
        print(f"  {verdicts.describe(result, width)}", flush=True)
    table.notes = verdicts.notes(suite, table.results)
    for note in table.notes:
        print(f"  {note}")


def main() -> int:
    options = parse_options()
    chosen = choose(options)
    if not chosen:
        sys.exit("bench: no case matches")
    if options.list:
        for name, suite in chosen:
            print(f"{name}: {suite.title}", *(case.name for case in suite.cases), sep="\n  ")
        return 0
    folder = options.build.absolute()
    build(folder, [case for _, suite in chosen for case in suite.cases])
    if options.build_only:
        return 0

    # Leaving by an exception ends the stopped workers, which cannot end themselves.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    arena = Arena(folder, {"mnist": options.mnist, "fashion": options.fashion}, options.rounds)
    run = Run(about(), arena.versions)
    path = options.json or folder / f"results-{datetime.now():%Y%m%d-%H%M%S}.json"
    run.save(path)
    try:
        for name, suite in chosen:
            threads = "one thread" if suite.cases[0].threads == "one" else "all threads"
            terms = [threads] + [
                term for term in (options.precision, options.isa) if term in ("f64", "avx2")
            ]
            run.tables.append(Table(name, f"{suite.title} ({', '.join(terms)})"))
            race_suite(arena, suite, run.tables[-1])
    except KeyboardInterrupt:
        return 130
    finally:
        arena.close()
        run.save(path)
        print(f"\nWrote {path}")
    return int(any(result.faults for table in run.tables for result in table.results))


if __name__ == "__main__":
    sys.exit(main())
