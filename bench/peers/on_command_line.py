"""simdnn's own command line, timed as whole processes."""

import json
import subprocess
from pathlib import Path

from harness.work import Work

from .job import Job


def simdnn(*arguments: str) -> str:
    process = subprocess.run(["simdnn", *arguments], capture_output=True, text=True, check=False)
    if process.returncode:
        raise SystemExit(process.stderr)
    return process.stdout


VERSION = ", ".join(" ".join(line.split()) for line in simdnn("info").splitlines())


def prepare(work: Work) -> Job:
    folders = [Path(work.folder, f"run-{seed}") for seed in range(work.seeds)]

    def run() -> None:
        for seed, folder in enumerate(folders):
            seeded = ["--seed", str(seed)] if work.seeds > 1 else []
            simdnn(*work.arguments, *seeded, "--out", str(folder), "--force")

    def accuracies(_: None) -> list[float]:
        files = [folder / "metrics.json" for folder in folders if work.arguments[0] == "train"]
        return [json.loads(file.read_text())["test"]["accuracy"] for file in files]

    return Job(run, accuracies)
