"""The terms of one race, and of a group of them."""

from collections.abc import Sequence
from dataclasses import dataclass

from .work import Work

JAX = ("jax", "jax-0.9")
JAX_ON_ONE = ("jax-1-thread", "jax-0.9-1-thread")


@dataclass(frozen=True)
class Case:
    name: str
    work: Work
    peers: Sequence[str]
    source: str = "random"  # Or mnist, fashion, iris; for commands also mnist.csv and letters.
    density: float = 1  # Of random features.

    # Targets.
    ratio: float = 0  # The fastest peer's time over ours.
    peak_share: float = 0
    accuracy: float = 0
    megabytes: float = 0

    # Terms that override the command line's.
    threads: str = ""
    isa: str = ""
    busy: bool = False  # Another process keeps one core busy.


@dataclass(frozen=True)
class Suite:
    title: str
    cases: Sequence[Case]
    # A target for the geometric mean of the ratios to the fastest peer whose name starts like this.
    mean_ratio: float = 0
    mean_peers: tuple[str, ...] = ("",)
    # A target for the last case's time and memory over the first's.
    growth: float = 0
