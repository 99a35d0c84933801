"""Holds results to their targets, and puts them in words."""

from statistics import geometric_mean

from .case import Case, Suite
from .results import OURS, Result, duration

ACCURACY_MARGIN = 0.02


def misses(case: Case, result: Result) -> list[str]:
    ours, ratio, peer = result.entries[OURS], result.ratio(), result.fastest_peer()
    missed = []
    if ratio and peer and ratio < case.ratio:
        impossible = case.source == "random" and case.density == 1
        impossible &= result.precision != "bf16" and case.ratio * result.peak_share(peer) > 1
        missed.append(f"{case.ratio:.3g}×" + " (beyond the FMA peak)" * impossible)
    if result.peak_share() < case.peak_share:
        missed.append(f"{case.peak_share:.0%} of peak")
    if case.megabytes and ours.megabytes > case.megabytes:
        missed.append(f"{case.megabytes:.0f} MB")
    if ours.accuracy is not None:
        best = max(entry.accuracy or 0 for entry in result.entries.values())
        least = max(case.accuracy, best - ACCURACY_MARGIN)
        if ours.accuracy < least:
            missed.append(f"accuracy {least:.1%}")
    return missed


def notes(suite: Suite, results: list[Result]) -> list[str]:
    lines = []
    ranked = sorted((ratio, each.name) for each in results if (ratio := each.ratio()))
    if len(ranked) > 3:
        mean = geometric_mean(ratio for ratio, _ in ranked)
        worst = "; ".join(f"{ratio:.2f}× ({name})" for ratio, name in ranked[:3])
        lines.append(f"Geometric mean: {mean:.2f}× the fastest peer. Worst: {worst}.")
    ratios = [ratio for each in results if (ratio := each.ratio(suite.mean_peers))]
    if suite.mean_ratio and ratios:
        lines.append(
            f"Geometric mean: {geometric_mean(ratios):.2f}× the faster of"
            f" {' and '.join(suite.mean_peers)} (target {suite.mean_ratio}×)."
        )
    if disturbed := [each.name for each in results if each.disturbed]:
        lines.append(f"Other programs ran during: {'; '.join(disturbed)}.")
    ours = [each.entries[OURS] for each in results if OURS in each.entries]
    if suite.growth and len(ours) > 1:
        first, last = ours[0], ours[-1]
        lines.append(
            f"Time grows {last.median / first.median:.1f}×, preparation"
            f" {last.prepare_seconds / first.prepare_seconds:.1f}× and memory"
            f" {last.megabytes / first.megabytes:.1f}× (target: at most {suite.growth}×)."
        )
    return lines


def describe(result: Result, name_width: int) -> str:
    """Our time and ratio, and then the peers, fastest first."""
    parts = [result.name.ljust(name_width)]
    if OURS in result.entries:
        ratio, share = result.ratio(), result.peak_share()
        parts += [
            duration(result.entries[OURS].median).rjust(8),
            f"{share:5.0%} of peak" if share else "",
            f"{ratio:5.2f}×" if ratio else "",
        ]
    parts.append(", ".join(result.peer_times()))
    parts.append(f"[{details}]" if (details := result.details()) else "")
    parts.append("DISTURBED" * result.disturbed)
    parts += [f"MISSES {miss}" for miss in result.misses]
    parts += [f"FAULT: {fault}" for fault in result.faults]
    return "  ".join(filter(None, parts))
