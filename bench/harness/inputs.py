"""Writes a case's arrays, so that every contestant reads the same numbers."""

import gzip
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from .work import Array, Work

IRIS = Path(__file__).parents[2] / "data/iris.csv"


@cache
def read_images(folder: Path, part: str = "train") -> tuple[Array, Array]:
    def payload(name: str, header: int) -> Array:
        path = folder / f"{part}-{name}-ubyte"
        packed = path.with_suffix(".gz")
        content = path.read_bytes() if path.exists() else gzip.decompress(packed.read_bytes())
        return np.frombuffer(content, np.uint8, offset=header)

    labels = payload("labels-idx1", 8).astype(np.int32)
    return payload("images-idx3", 16).reshape(len(labels), -1), labels


def read_iris() -> tuple[Array, Array]:
    cells = np.loadtxt(IRIS, str, delimiter=",", skiprows=1)
    labels = np.unique(cells[:, -1], return_inverse=True)[1]
    return cells[:, :-1].astype(float), labels.astype(np.int32)


def write_pixel_table(path: Path, pixels: Array, labels: Array) -> None:
    """In the layout of OpenML's mnist_784.csv."""
    text = np.array([str(value) for value in range(256)], object)
    with path.open("w") as file:
        print(*(f"pixel{i + 1}" for i in range(pixels.shape[1])), "class", sep=",", file=file)
        for row, label in zip(pixels, labels, strict=True):
            print(",".join(text[row]), label, sep=",", file=file)


def command_data(source: str, images: dict[str, Path], folder: Path) -> Path:
    """The file or folder that a command reads."""
    table = folder / "table.csv"
    if source == "mnist.csv":
        parts = zip(
            *(read_images(images["mnist"], part) for part in ("train", "t10k")), strict=True
        )
        write_pixel_table(table, *map(np.concatenate, parts))
    elif source == "letters":
        pixels = np.random.default_rng(0).integers(256, size=(260, 784))
        write_pixel_table(table, pixels, [chr(ord("A") + row % 26) for row in range(260)])
    else:
        return IRIS if source == "iris" else images[source]
    return table


def samples(work: Work, source: str, density: float, images: dict[str, Path]) -> dict[str, Array]:
    if source in images:
        x, y = read_images(images[source])
        rows = np.arange(work.m) % len(y)
        return {"x": x[rows], "y": y[rows]}
    if source == "iris":
        x, y = read_iris()
        return {"x": ((x - x.mean(0)) / x.std(0)).astype(work.dtype), "y": y}
    random = np.random.default_rng(1)
    shape = (work.m, work.sizes[0])
    x = 2 * random.random(shape, work.dtype) - 1
    if density < 1:
        x[random.random(shape, np.float32) >= density] = 0
    # A linear teacher gives the contestants something to learn, and so something to compare.
    taught = x @ random.standard_normal((shape[1], work.sizes[-1]), work.dtype)
    y = (taught / taught.std()).astype(float) if work.regress else taught.argmax(1).astype(np.int32)
    return {"x": x, "y": y}


def write_arrays(work: Work, source: str, density: float, images: dict[str, Path]) -> None:
    random = np.random.default_rng(0)

    def uniform(count: int, limit: float) -> Array:
        return (2 * random.random(count, work.dtype) - 1) * limit

    if work.sizes:
        arrays = samples(work, source, density, images)
        arrays["parameters"] = np.concatenate(
            [uniform((i + 1) * o, (3 / i) ** 0.5) for i, o in pairwise(work.sizes)], dtype=float
        )
    elif work.k:
        arrays = {
            "a": uniform(work.m * work.k, 1),
            "b": uniform(work.k * work.n, 3 / work.k**0.5),
            "bias": uniform(work.n, 1),
        }
    else:
        arrays = {
            "x": uniform(work.m * work.n, 4),
            "y": random.integers(work.n, size=work.m, dtype=np.int32),
            "bias": uniform(work.n, 1),
        }
    for name, array in arrays.items():
        array.tofile(Path(work.folder, name))
