"""Compares two result files, or turns one into Markdown tables and a chart."""

import argparse
import signal
from pathlib import Path
from statistics import geometric_mean

from .chart import bar_chart
from .results import OURS, Result, Run, Table, duration


def markdown_table(header: list[str], rows: list[list[str]]) -> str:
    """Leaves out the columns that are empty in every row."""
    used = [i for i in range(len(header)) if any(row[i] for row in rows)]
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(line[i].replace("|", r"\|") for i in used) + " |" for line in lines
    )


def cells(result: Result) -> dict[str, str]:
    peers, ratio = result.peer_times(), result.ratio()
    ours = result.entries.get(OURS)
    share = result.peak_share() if ours else 0
    return {
        "Case": result.name,
        "simdnn": duration(ours.median) if ours else "failed",
        "Of FMA peak": f"{share:.0%}" if share else "",
        "Fastest peer": peers[0] if peers else "",
        "Ratio": f"**{ratio:.2f}×**" if ratio else "",
        "Other peers": ", ".join(peers[1:]),
        "Also": result.details(),
        "Target missed": "; ".join(result.misses),
        "Faults": "; ".join(result.faults),
    }


def section(table: Table) -> str:
    rows = [cells(result) for result in table.results]
    body = markdown_table(list(rows[0]), [list(row.values()) for row in rows])
    return "\n\n".join([f"### {table.title}", body, *table.notes])


def publish(options: argparse.Namespace) -> None:
    run = Run.load(options.results)
    tables = [table for table in run.tables if table.results]
    charted = [table for table in tables if table.suite in (options.suites or [table.suite])]
    options.chart.write_text(bar_chart(charted))
    facts = [[key, value] for key, value in (run.about | run.versions).items()]
    setup = markdown_table(["Item", "Value"], facts)
    print(*map(section, tables), "### Command, hardware and versions", setup, sep="\n\n")


def timed_cases(run: Run) -> dict[str, Result]:
    return {
        f"{table.suite}: {each.name} ({each.threads} threads, {each.precision}, {each.isa})": each
        for table in run.tables
        for each in table.results
        if OURS in each.entries
    }


def compare(options: argparse.Namespace) -> None:
    old_run, new_run = Run.load(options.old), Run.load(options.new)
    old, new = timed_cases(old_run), timed_cases(new_run)
    rows, speedups = [], []
    for name in filter(old.__contains__, new):
        before, after = old[name].entries[OURS], new[name].entries[OURS]
        speedups.append(before.median / after.median)
        apart = min(before.seconds) > max(after.seconds) or min(after.seconds) > max(before.seconds)
        ratios = [f"{ratio:.2f}×" for each in (old, new) if (ratio := each[name].ratio())]
        change = f"{speedups[-1]:.2f}×" + ("" if apart else " (turns overlap)")
        times = [duration(before.median), duration(after.median)]
        rows.append([name, *times, change, " → ".join(ratios) if len(ratios) == 2 else ""])
    if not rows:
        raise SystemExit("bench: the two files have no case in common")
    print(markdown_table(["Case", "Old", "New", "Speed-up", "Ratio to the fastest peer"], rows))
    print(f"\nGeometric mean of the speed-ups: {geometric_mean(speedups):.2f}×.")
    if unmatched := len(old.keys() ^ new.keys()):
        print(f"Cases in only one file: {unmatched}.")
    if old_run.about["cpu"] != new_run.about["cpu"]:
        print("The files come from different CPUs.")


def main() -> None:
    parser = argparse.ArgumentParser("bench/run", description=__doc__)
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("compare", description="Shows how simdnn's times have changed.")
    command.add_argument("old", type=Path)
    command.add_argument("new", type=Path)
    command.set_defaults(action=compare)
    command = commands.add_parser("publish", description="Prints tables and writes an SVG chart.")
    command.add_argument("results", type=Path)
    command.add_argument("chart", type=Path)
    command.add_argument("suites", nargs="*", help="those to chart (default: all)")
    command.set_defaults(action=publish)
    options = parser.parse_args()
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # A closed pipe ends the program quietly.
    try:
        options.action(options)
    except (OSError, ValueError, KeyError) as error:
        raise SystemExit(f"bench: cannot use these files: {error}") from error


if __name__ == "__main__":
    main()
