"""What was measured, as the JSON file holds it. Needs only the standard library."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import median

OURS = "simdnn"


@dataclass
class Entry:
    seconds: list[float] = field(default_factory=list)  # For one call, in each turn.
    prepare_seconds: float = 0
    first_seconds: float = 0  # Includes compiling, for JAX.
    megabytes: float = 0
    accuracy: float | None = None

    @property
    def median(self) -> float:
        return median(self.seconds)


@dataclass
class Result:
    name: str
    threads: int
    precision: str
    isa: str
    flops: float
    samples: int = 0  # Rows that one call trains on.
    peak_gflops: float = 0  # Of one core.
    entries: dict[str, Entry] = field(default_factory=dict)
    disturbed: bool = False  # Other programs took over a fifth of a core during the turns.
    target: float = 0
    misses: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # Crashes, and outputs that disagree.

    def fastest_peer(self, prefixes: tuple[str, ...] = ("",)) -> str | None:
        peers = [name for name in self.entries if name != OURS and name.startswith(prefixes)]
        return min(peers, key=lambda name: self.entries[name].median) if peers else None

    def ratio(self, prefixes: tuple[str, ...] = ("",)) -> float | None:
        """Above 1, we are faster."""
        peer = self.fastest_peer(prefixes)
        if peer is None or OURS not in self.entries:
            return None
        return self.entries[peer].median / self.entries[OURS].median

    def peak_share(self, name: str = OURS) -> float:
        """Counts skipped zeros as work, and bf16 against the float peak: both can pass 1."""
        ceiling = 1e9 * self.peak_gflops * self.threads
        return self.flops / self.entries[name].median / ceiling if ceiling else 0

    def peer_times(self) -> list[str]:
        """Fastest first."""
        peers = sorted((entry.median, name) for name, entry in self.entries.items() if name != OURS)
        return [f"{name} {duration(seconds)}" for seconds, name in peers]

    def details(self) -> str:
        """What matters about training besides its time."""
        ours = self.entries.get(OURS)
        if ours is None:
            return ""
        parts = [
            f"{name} {entry.accuracy:.2%} right"
            for name, entry in self.entries.items()
            if entry.accuracy is not None
        ]
        if self.samples:
            parts.append(f"{self.samples / ours.median / 1e6:.3g} M samples/s")
            parts.append(f"prepared in {duration(ours.prepare_seconds)}")
        return ", ".join([*parts, f"{ours.megabytes:.0f} MB"]) if parts else ""


@dataclass
class Table:
    suite: str
    title: str
    results: list[Result] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class Run:
    about: dict[str, str]  # The command, the hardware and the build.
    versions: dict[str, str]
    tables: list[Table] = field(default_factory=list)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1) + "\n")

    @staticmethod
    def load(path: Path) -> "Run":
        run = json.loads(path.read_text())
        for table in run["tables"]:
            for result in table["results"]:
                result["entries"] = {k: Entry(**v) for k, v in result["entries"].items()}
            table["results"] = [Result(**result) for result in table["results"]]
        return Run(run["about"], run["versions"], [Table(**table) for table in run["tables"]])


def duration(seconds: float) -> str:
    units = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"))
    size, unit = next((pair for pair in units if seconds >= 0.9995 * pair[0]), (1e-9, "ns"))
    return f"{seconds / size:.3g} {unit}"
