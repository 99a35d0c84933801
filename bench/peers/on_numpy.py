"""NumPy, with backpropagation written out, and in place wherever it can be."""

import numpy as np
from harness.work import Array, Work, flatten

from .job import BETA1, BETA2, EPSILON, Job, shuffled_batches

VERSION = np.__version__


def activate(name: str, z: Array) -> Array:
    if name == "relu":
        return np.maximum(z, 0, out=z)
    if name == "tanh":
        return np.tanh(z, out=z)
    np.exp(np.negative(z, out=z), out=z)
    z += 1
    return np.reciprocal(z, out=z)


def slope(name: str, y: Array) -> Array:
    return y > 0 if name == "relu" else 1 - y * y if name == "tanh" else y * (1 - y)


def softmax(z: Array) -> Array:
    # NumPy reduces short rows slowly, so the classes go on the outer axis.
    p = np.ascontiguousarray(z.T)
    p -= p.max(0)
    np.exp(p, out=p)
    p /= p.sum(0)
    return p.T


def forward(work: Work, layers: list[tuple[Array, Array]], x: Array, tape: Array = None) -> Array:
    """In training, `tape` has a generator for dropout, and receives what backpropagation needs."""
    for number, (weights, bias) in enumerate(layers):
        if number:
            x = activate(work.activation, x)
        if tape is not None:
            x = tape.record(x, hidden=number > 0)
        x = x @ weights
        x += bias
    return x


class Trainer:
    def __init__(self, work: Work) -> None:
        self.work = work
        self.x, self.y = work.features(), work.answers()
        self.layers = work.layers()
        self.moments = {
            id(p): np.zeros((2, *p.shape), p.dtype) for pair in self.layers for p in pair
        }
        self.random = np.random.default_rng(0)
        self.steps = 0
        self.saved: list[tuple[Array, Array]] = []

    def record(self, x: Array, hidden: bool) -> Array:
        factor = slope(self.work.activation, x) if hidden else None
        if hidden and self.work.dropout:
            keep = x.dtype.type(1 - self.work.dropout)
            mask = (self.random.random(x.shape, np.float32) < keep) / keep
            x *= mask
            factor = factor * mask
        self.saved.append((x, factor))
        return x

    def update(self, parameter: Array, gradient: Array) -> None:
        rate = self.work.rate
        if self.work.optimizer == "adam":
            first, second = self.moments[id(parameter)]
            first += (1 - BETA1) * (gradient - first)
            gradient *= gradient
            second += (1 - BETA2) * (gradient - second)
            correction = (1 - BETA2**self.steps) ** 0.5
            np.sqrt(second, out=gradient)
            gradient += EPSILON * correction
            np.divide(first, gradient, out=gradient)
            rate *= correction / (1 - BETA1**self.steps)
        gradient *= rate
        parameter -= gradient

    def step(self, x: Array, y: Array) -> None:
        self.steps += 1
        delta = forward(self.work, self.layers, x, self)
        if self.work.regress:
            delta -= y
            delta *= 2 / y.size
        else:
            delta = softmax(delta)
            delta[np.arange(len(y)), y] -= 1
            delta /= len(y)
        for weights, bias in reversed(self.layers):
            inputs, factor = self.saved.pop()
            gradients = inputs.T @ delta, np.ones(len(y), delta.dtype) @ delta
            if factor is not None:
                delta = delta @ weights.T
                delta *= factor
            self.update(weights, gradients[0])
            self.update(bias, gradients[1])

    def run(self) -> list[tuple[Array, Array]]:
        for _ in range(self.work.epochs):
            for rows in shuffled_batches(self.work, self.random) if self.work.batch else [...]:
                self.step(self.x[rows], self.y[rows])
        return self.layers


def prepare(work: Work) -> Job:
    if work.kind == "train":
        return Job(Trainer(work).run, flatten)
    layers, x = work.layers(), work.features()
    return Job(lambda: softmax(forward(work, layers, x)))
