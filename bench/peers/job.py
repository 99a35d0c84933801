"""What a module of this package makes of a `Work`, in its `prepare`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from harness.work import Array, Work

BETA1, BETA2, EPSILON = 0.9, 0.999, 1e-8  # Adam's, as in PyTorch.


@dataclass
class Job:
    run: Callable[[], Array]  # Is timed, and returns only when the work is done.
    output: Callable[[Array], Array] = np.asarray  # Turns what it returned into what is checked.


def shuffled_batches(work: Work, random: np.random.Generator) -> list[Array]:
    order = random.permutation(work.m)
    return [order[first : first + work.batch] for first in range(0, work.m, work.batch)]
