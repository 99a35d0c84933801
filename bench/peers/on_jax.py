"""JAX, with each call compiled whole: all its epochs and batches are one `lax.scan` in another."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from harness.work import Array, Work, flatten

from .job import BETA1, BETA2, EPSILON, Job

VERSION = jax.__version__
ACTIVATIONS = {"relu": jax.nn.relu, "tanh": jnp.tanh, "sigmoid": jax.nn.sigmoid}

# Every call is waited for, so handing it to another thread would only add a delay.
jax.config.update("jax_cpu_enable_async_dispatch", False)


def forward(work: Work, layers: Array, x: Array, key: Array = None) -> Array:
    for number, (weights, bias) in enumerate(layers[:-1]):
        x = ACTIVATIONS[work.activation](x @ weights + bias)
        if work.dropout:
            kept = jax.random.bernoulli(jax.random.fold_in(key, number), 1 - work.dropout, x.shape)
            x = jnp.where(kept, x / (1 - work.dropout), 0)
    weights, bias = layers[-1]
    return x @ weights + bias


def cross_entropy(logits: Array, labels: Array) -> Array:
    chosen = jax.nn.one_hot(labels, logits.shape[1], dtype=logits.dtype)
    return -jnp.sum(chosen * jax.nn.log_softmax(logits)) / len(labels)


def step(work: Work, state: Array, x: Array, y: Array) -> tuple[Array, Array]:
    layers, moments, count = state
    count += 1

    def loss(layers: Array) -> Array:
        outputs = forward(work, layers, x, jax.random.key(count, impl="rbg"))
        return jnp.mean((outputs - y) ** 2) if work.regress else cross_entropy(outputs, y)

    value, direction = jax.value_and_grad(loss)(layers)
    if work.optimizer == "adam":
        first = jax.tree.map(lambda m, g: BETA1 * m + (1 - BETA1) * g, moments[0], direction)
        second = jax.tree.map(lambda v, g: BETA2 * v + (1 - BETA2) * g * g, moments[1], direction)
        moments = first, second
        scale1, scale2 = ((1 / (1 - beta**count)).astype(x.dtype) for beta in (BETA1, BETA2))
        direction = jax.tree.map(
            lambda m, v: m * scale1 / (jnp.sqrt(v * scale2) + EPSILON), *moments
        )
    layers = jax.tree.map(lambda w, d: w - work.rate * d, layers, direction)
    return (layers, moments, count), value


def epochs(work: Work, state: Array, x: Array, y: Array, orders: Array) -> tuple[Array, Array]:
    def batch(state: Array, rows: Array) -> tuple[Array, Array]:
        return step(work, state, *(a.at[rows].get(mode="promise_in_bounds") for a in (x, y)))

    def epoch(state: Array, order: Array) -> tuple[Array, Array]:
        if not work.batch:
            return step(work, state, x, y)
        whole = work.m - work.m % work.batch
        state, losses = jax.lax.scan(batch, state, order[:whole].reshape(-1, work.batch))
        state, last = batch(state, order[whole:]) if whole < work.m else (state, 0)
        return state, losses.sum() + last

    return jax.lax.scan(epoch, state, orders, length=work.epochs)


def train(work: Work) -> Job:
    x, y, layers = jax.tree.map(jnp.array, (work.features(), work.answers(), work.layers()))
    moments = tuple(
        jax.tree.map(jnp.zeros_like, layers) for _ in range(2 * (work.optimizer == "adam"))
    )
    state = layers, moments, jnp.int32(0)
    compiled = jax.jit(partial(epochs, work), donate_argnums=0)
    # NumPy shuffles many times faster than `jax.random.permutation`, which sorts.
    random = np.random.default_rng(0)
    rows = np.tile(np.arange(work.m, dtype=np.int32), (work.epochs, 1))

    def run() -> Array:
        nonlocal state
        state, losses = compiled(state, x, y, random.permuted(rows, axis=1) if work.batch else None)
        losses.block_until_ready()
        return state[0]

    return Job(run, flatten)


def prepare(work: Work) -> Job:
    jax.config.update("jax_enable_x64", work.precision == "f64")
    if work.kind == "train":
        return train(work)
    if work.kind == "predict":
        function = jax.jit(lambda x, layers: jax.nn.softmax(forward(work, layers, x)))
        other = work.layers()
    elif work.kind == "bias_tanh":
        function, other = jax.jit(lambda x, bias: jnp.tanh(x + bias)), work.read("bias")
    else:
        function, other = jax.jit(jax.value_and_grad(cross_entropy)), work.answers()
    arguments = jax.tree.map(jnp.array, (work.features(), other))
    return Job(
        lambda: jax.block_until_ready(function(*arguments)), lambda out: jax.tree.leaves(out)[-1]
    )
