"""What a contestant is asked to do. workers/worker.hpp mirrors it for C++."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

Array = Any  # Of NumPy, JAX or PyTorch.


@dataclass(frozen=True)
class Work:
    """The kinds, with the arrays that each reads and the output that is checked:

    gemm           a·b, m×k by k×n
    layer          tanh(a·b + bias)
    bias_tanh      tanh(x + bias), m×n
    cross_entropy  the gradient of the mean loss of the logits x for the labels y
    infer          the last layer, for the one row x
    predict        the class probabilities of m rows x
    train          the parameters after `epochs` more epochs on m rows x and y
    fit            the same from the start, with the preparation of the data
    command        the test accuracy, if any, of whole runs of the command line

    `parameters` are doubles: for each layer its weights, outputs × inputs, and then its bias.
    """

    kind: str
    variant: str = ""  # Which of its ways a library should take.
    folder: str = ""  # Holds the arrays as raw row-major files.
    precision: str = "f32"
    m: int = 0
    n: int = 0
    k: int = 0
    transpose_a: bool = False
    transpose_b: bool = False
    sizes: Sequence[int] = ()  # From the inputs to the outputs.
    activation: str = "relu"
    optimizer: str = "sgd"
    rate: float = 0.01
    batch: int = 0  # 0: all rows, unshuffled.
    epochs: int = 1
    dropout: float = 0
    l2: float = 0  # Only for `fit`.
    regress: bool = False
    pixels: bool = False  # x holds bytes, to be divided by 255.
    arguments: Sequence[str] = ()  # Of the command line. The second names the data.
    seeds: int = 1  # Runs of the command, each with its own seed.

    @property
    def dtype(self) -> type:
        return np.float64 if self.precision == "f64" else np.float32

    @property
    def flops(self) -> float:
        """The arithmetic of the dense products alone, or 0 where that says nothing."""
        weights = [inputs * outputs for inputs, outputs in pairwise(self.sizes)]
        if self.kind == "train":  # No gradient flows back to the features.
            return 2 * self.m * self.epochs * (3 * sum(weights) - weights[0])
        return 2 * self.m * (sum(weights) if self.kind == "predict" else self.n * self.k)

    def read(self, name: str, dtype: type | None = None) -> Array:
        return np.fromfile(Path(self.folder, name), dtype or self.dtype)

    def features(self) -> Array:
        x = self.read("x", np.uint8) / self.dtype(255) if self.pixels else self.read("x")
        return x.reshape(self.m, -1)

    def answers(self) -> Array:
        if self.regress:
            return self.read("y", np.float64).astype(self.dtype).reshape(self.m, -1)
        return self.read("y", np.int32)

    def layers(self, parameters: Array = None) -> list[tuple[Array, Array]]:
        """The weights, inputs × outputs, and bias of each layer; by default those to start from."""
        rest = self.read("parameters", np.float64) if parameters is None else parameters
        layers = []
        for inputs, outputs in pairwise(self.sizes):
            weights, bias, rest = np.split(rest, np.cumsum([inputs * outputs, outputs]))
            weights = np.ascontiguousarray(weights.reshape(outputs, inputs).T, self.dtype)
            layers.append((weights, bias.astype(self.dtype)))
        return layers


def flatten(layers: Sequence[Sequence[Array]]) -> Array:
    """The inverse of `Work.layers`."""
    return np.concatenate([np.ravel(np.asarray(part).T) for layer in layers for part in layer])
