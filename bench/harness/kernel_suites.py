"""The kernels' cases."""

import math
import random
import re
from dataclasses import replace

from .case import JAX, JAX_ON_ONE, Case, Suite
from .work import Work

# M×N×K, and after a colon whether A and B are transposed.
LAYER_SHAPES = (
    "16x8x4",
    "64x64x64",
    "1x64x784",
    "1x64x784:NT",
    "128x64x784",
    "784x64x128:TN",
    "128x256x128:NT",
    "60000x64x784",
    "784x64x60000:TN",
    "60000x10x64",
)


def log_uniform(draw: random.Random, low: int, high: int) -> int:
    return round(math.exp(draw.uniform(math.log(low), math.log(high))))


def random_shapes(seed: int, count: int) -> list[str]:
    draw = random.Random(seed)
    return [
        "x".join(str(log_uniform(draw, 2, high) | 1) for high in (4000, 500, 1000))
        + draw.choice(("", ":NT", ":TN"))
        for _ in range(count)
    ]


def product(shape: str, precision: str, kind: str = "gemm", variant: str = "") -> Work:
    parts = re.fullmatch(r"([1-9]\d*)x([1-9]\d*)x([1-9]\d*)(?::([NT])([NT]))?", shape)
    if not parts:
        raise SystemExit(f"bench: {shape} is not a shape such as 128x64x784 or 128x64x784:NT")
    m, n, k = map(int, parts.group(1, 2, 3))
    transposes = parts[4] == "T", parts[5] == "T"
    return Work(kind, variant, "", precision, m, n, k, *transposes)


def kernel_suites(precision: str, shapes: list[str]) -> dict[str, Suite]:
    onednn = precision == "f32"  # It has no double on a CPU.

    def plain(shape: str) -> Case:
        work = product(shape, precision)
        peers = ["openblas", "eigen"] + ["openblas-gemv"] * (work.m == 1)
        return Case(shape, work, peers + ["onednn-sgemm", "onednn-matmul"] * onednn, ratio=0.95)

    def packed(shape: str) -> Case:
        peers = ["libxsmm"] + ["onednn-packed"] * onednn
        return Case(shape, product(shape, precision, variant="packed"), peers, ratio=0.95)

    def fused(shape: str, variant: str, peer: str) -> Case:
        work = product(shape, precision, "layer", variant)
        return Case(f"{shape} {variant}".strip(), work, [peer], ratio=1)

    def rowwise(kind: str, m: int, n: int) -> Case:
        work = Work(kind, precision=precision, m=m, n=n)
        return Case(f"{kind} {m}x{n}", work, [*JAX, *JAX_ON_ONE, "torch", "torch-mkl"], ratio=2)

    def one_row(*sizes: int) -> Case:
        work = Work("infer", precision=precision, m=1, sizes=sizes)
        peers = [f"eigen-{size}{order}" for size in ("fixed", "dynamic") for order in ("", "-rows")]
        return Case("-".join(map(str, sizes)), work, peers, ratio=1, threads="one")

    squares = [replace(plain(f"{n}x{n}x{n}"), peak_share=0.9) for n in (512, 1024, 2048, 4096)]
    layers = ("1x64x784", "128x64x784", "128x256x128", "60000x64x784") if onednn else ()
    return {
        "gemm": Suite(
            "Small and layer products",
            [plain(shape) for shape in shapes],
            mean_ratio=1.3,
            mean_peers=("openblas", "onednn"),
        ),
        "packed": Suite(
            "Products with packed weights",
            [packed(shape) for shape in shapes if product(shape, precision).k <= 4096],
        ),
        "squares": Suite("Square products", [replace(case, threads="one") for case in squares]),
        "layer": Suite(
            "Fused product, bias and tanh",
            [fused(shape, "", "onednn-matmul") for shape in layers]
            + [fused(shape, "packed", "onednn-packed") for shape in layers],
        ),
        "rowwise": Suite(
            "Softmax cross-entropy with its gradient, and bias with tanh",
            [
                rowwise("cross_entropy", 60000, 10),
                rowwise("cross_entropy", 1024, 1000),
                rowwise("bias_tanh", 256, 256),
            ],
        ),
        "inference": Suite(
            "One-row inference", [one_row(4, 8, 3), one_row(64, 64, 64, 1), one_row(784, 64, 10)]
        ),
        "tiny": Suite(
            "Tiny products on all threads, beside one",
            [
                replace(plain(shape), peers=["simdnn-1-thread"], threads="all")
                for shape in ("16x8x4", "32x32x32", "64x64x64", "1x64x784", "128x10x64")
            ],
        ),
    }
