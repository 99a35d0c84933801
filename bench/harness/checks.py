"""Shows that no contestant did less work than another."""

from pathlib import Path

import numpy as np
from peers.on_numpy import forward, softmax

from .case import Case
from .inputs import read_images
from .work import Array, Work

SAMPLE_ROWS = 5000


def mean_loss(work: Work, parameters: Array) -> float:
    rows = slice(None, None, max(1, work.m // SAMPLE_ROWS))
    outputs = forward(work, work.layers(parameters), work.features()[rows])
    answers = work.answers()[rows]
    if work.regress:
        return float(np.mean((outputs - answers) ** 2))
    return float(-np.log(softmax(outputs)[np.arange(len(answers)), answers]).mean())


def accuracy(case: Case, work: Work, output: Array, images: dict[str, Path]) -> float | None:
    """On the test rows, for the work that trains to the end."""
    if work.kind == "fit":
        pixels, labels = read_images(images[case.source], "t10k")
        return float(np.mean(forward(work, work.layers(output), pixels / 255).argmax(1) == labels))
    return float(output.mean()) if work.kind == "command" and output.size else None


def disagreement(work: Work, ours: Array, theirs: Array) -> str | None:
    """Whole fits are not judged here: their test accuracy is shown instead."""
    if work.kind in ("fit", "command"):
        return None
    tolerance = {"f64": 1e-9, "f32": 1e-4, "bf16": 5e-2}[work.precision]
    if work.kind == "train":
        start = work.read("parameters", np.float64)
        if work.batch or work.dropout:
            # Each library draws its own order and masks, so only the progress can be compared.
            before = mean_loss(work, start)
            ours, theirs = (before - mean_loss(work, each) for each in (ours, theirs))
            tolerance = 0.15
        else:
            # The step is small beside the weights, which magnifies their rounding.
            ours, theirs = ours - start, theirs - start
            tolerance = max(tolerance, 1e-2 if work.precision == "f32" else 0)
    error = np.max(np.abs(ours - theirs)) / np.max(np.abs(ours))
    return None if error <= tolerance else f"differs by {error:.2g}"
