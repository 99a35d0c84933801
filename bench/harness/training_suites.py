"""The cases that train, predict or run the command line."""

import random
from dataclasses import replace
from typing import Any

from .case import JAX, JAX_ON_ONE, Case, Suite
from .kernel_suites import log_uniform
from .work import Work

FULL_BATCH_PEERS = (*JAX, "torch", "torch-mkl", "numpy")
MINI_BATCH_PEERS = (*JAX, *JAX_ON_ONE, "torch", "numpy")
# For one step. Beyond this, JAX's single kernel is many times slower than its usual way.
ONE_KERNEL_FLOPS = 1e6
IRIS_STUDY = (
    "--hidden 8 --activation tanh --init xavier --optimizer sgd --lr 0.05 --momentum 0.9"
    " --batch 16 --epochs 1000 --validation 0"
)


def training(
    sizes: str, rows: int, ratio: float, source: str = "random", density: float = 1, **settings: Any
) -> Case:
    pixels = source in ("mnist", "fashion")
    layers = [int(size) for size in sizes.split("-")]
    work = Work("train", m=rows, sizes=layers, pixels=pixels, **settings)
    data = source if source != "random" else "dense" if density == 1 else f"{density:.0%} dense"
    name = f"{data} {rows}x{sizes} {work.activation}"
    name += f" {work.optimizer} batch {work.batch}" if work.batch else ""
    peers: tuple[str, ...] = MINI_BATCH_PEERS if work.batch else FULL_BATCH_PEERS
    if work.batch and work.flops * work.batch / (rows * work.epochs) < ONE_KERNEL_FLOPS:
        peers = (*peers, "jax-one-kernel")
    return Case(name, work, peers, source, density, ratio=ratio)


def changed(case: Case, label: str, **settings: Any) -> Case:
    """A variation on a case, without its targets."""
    work = replace(case.work, **settings)
    return replace(case, name=f"{case.name}, {label}", work=work, ratio=0, peak_share=0)


def command(name: str, line: str, peers: tuple[str, ...] = (), seeds: int = 1, **aims: Any) -> Case:
    arguments = line.split()
    return Case(
        name, Work("command", arguments=arguments, seeds=seeds), peers, arguments[1], **aims
    )


def random_networks(seed: int, count: int, precision: str) -> list[Case]:
    draw = random.Random(seed)
    cases = []
    for _ in range(count):
        hidden = [log_uniform(draw, 8, 400) for _ in range(draw.randint(1, 3))]
        sizes = [log_uniform(draw, 20, 2000), *hidden, log_uniform(draw, 2, 100)]
        batch = draw.choice((0, log_uniform(draw, 16, 1024)))
        cases.append(
            training(
                "-".join(map(str, sizes)),
                rows=log_uniform(draw, 2000, 20000),
                ratio=2,
                density=draw.choice((1, 1, 0.5, 0.2, 0.05)),
                precision=precision,
                activation=draw.choice(("relu", "tanh", "sigmoid")),
                optimizer=draw.choice(("sgd", "adam")) if batch else "sgd",
                rate=0.003,
                batch=batch,
            )
        )
    return cases


def training_suites(precision: str, seed: int, count: int) -> dict[str, Suite]:
    plain: dict[str, Any] = {"precision": precision, "rate": 0.1}
    adam: dict[str, Any] = {"precision": precision, "optimizer": "adam", "rate": 0.001}

    mnist = training("784-64-10", 60000, 6, "mnist", activation="sigmoid", **plain)
    fashion = training("784-64-10", 60000, 2.5, "fashion", activation="sigmoid", **plain)
    dense = training("784-64-10", 60000, 2, activation="sigmoid", **plain)
    networks = [
        training(sizes, rows, ratio, density=density, activation=activation, **plain)
        for sizes, rows, activation in (
            ("20-37-2", 60000, "tanh"),
            ("100-50-30-7", 50000, "relu"),
            ("300-200-100-50-100", 10000, "relu"),
            ("2000-97-33-20", 10000, "tanh"),
        )
        for density, ratio in ((1, 2), (0.2, 3.5))
    ]
    shuffled = training("784-64-10", 60000, 3, "mnist", activation="sigmoid", batch=128, **plain)
    deep = training("784-256-128-10", 60000, 2, "mnist", batch=128, **adam)
    # A call runs several epochs, which JAX compiles as one.
    tabular = [
        training("4-8-3", 150, 3, "iris", activation="tanh", batch=16, epochs=100, **plain),
        training("30-32-2", 569, 3, batch=32, epochs=20, **adam),
        training("16-64-32-10", 7494, 3, batch=64, epochs=2, **adam),
    ]
    bf16 = changed(dense, "bf16", precision="bf16")
    fit = replace(mnist.work, kind="fit", optimizer="lbfgs", epochs=100)
    predict = Work("predict", precision=precision, m=1_000_000, sizes=(32, 64, 64, 10))
    beside_one_thread = [
        replace(case, peers=["simdnn-1-thread"], threads="all", ratio=0.97)
        for case in (mnist, dense, shuffled, deep, *tabular)
    ]

    return {
        "epoch": Suite("Full-batch epoch", [mnist, fashion, replace(dense, peak_share=0.8)]),
        "networks": Suite("Full-batch epoch of other networks", networks),
        "batches": Suite("Shuffled mini-batches", [shuffled, deep, *tabular]),
        "bf16": Suite("bf16 products", [replace(bf16, peers=("torch", "torch-mkl"), ratio=2)]),
        "wide": Suite("Randomly drawn networks", random_networks(seed, count, precision)),
        "paths": Suite(
            "Other paths",
            [
                changed(mnist, "double", precision="f64"),
                changed(dense, "double", precision="f64"),
                replace(changed(mnist, "AVX2"), isa="avx2"),
                replace(changed(dense, "AVX2"), isa="avx2"),
                changed(deep, "dropout", dropout=0.2),
                changed(
                    training("50-64-64-1", 50000, 0, batch=128, **adam), "regression", regress=True
                ),
                Case("predict 1000000x32-64-64-10", predict, FULL_BATCH_PEERS),
            ],
        ),
        "threads": Suite("All threads beside one", beside_one_thread),
        "busy": Suite(
            "All threads beside one, while another process keeps a core busy",
            [replace(case, busy=True, ratio=1 / 1.1) for case in beside_one_thread],
        ),
        "scale": Suite(
            "Ten times the rows",
            [
                replace(training("784-64-10", rows, 0, "mnist", **plain), peers=())
                for rows in (60000, 600000)
            ],
            growth=10,
        ),
        "lbfgs": Suite(
            "L-BFGS, 100 iterations",
            [
                Case(
                    f"mnist 784-64-10 sigmoid, L2 {l2:g}",
                    replace(fit, l2=l2),
                    ["sklearn"],
                    "mnist",
                    ratio=6,
                    accuracy=0.97,
                )
                for l2 in (0, 1e-5)
            ],
        ),
        "commands": Suite(
            "Whole runs of the command line",
            [
                command(
                    "mnist, no options",
                    "train mnist",
                    ("sklearn",),
                    ratio=10,
                    accuracy=0.978,
                    megabytes=300,
                ),
                command("mnist, bf16", "train mnist --precision bf16", accuracy=0.976),
                command("iris study, 20 seeds", f"train iris {IRIS_STUDY}", ("sklearn",), seeds=20),
                command(
                    "mnist_784.csv, 3 epochs",
                    "train mnist.csv --test-rows 10000 --epochs 3",
                    ("pandas",),
                    ratio=3,
                    megabytes=500,
                ),
                command("loading: mnist, 1 small epoch", "train mnist --hidden 8 --epochs 1"),
                command("report: 26 classes, pixels", "train letters --epochs 1"),
                command(
                    "sweep: iris, 30 runs",
                    "sweep iris --hidden 8 --hidden 16 --lr 0.001 --lr 0.01 --lr 0.1 --seeds 5",
                ),
            ],
        ),
    }
