"""scikit-learn's MLPClassifier, on float32 data in memory. Only its `fit` is timed."""

import warnings
from pathlib import Path

import numpy as np
import sklearn
from harness.inputs import read_images, read_iris
from harness.work import Array, Work, flatten
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

from .job import Job

VERSION = sklearn.__version__

warnings.simplefilter("ignore", ConvergenceWarning)


def lbfgs(work: Work) -> Job:
    x, y = work.features(), work.answers()
    model = MLPClassifier(
        work.sizes[1:-1],
        activation=work.activation.replace("sigmoid", "logistic"),
        solver="lbfgs",
        alpha=2 * work.l2 * work.m,  # Its penalty is alpha·Σw² / (2·rows).
        max_iter=work.epochs,
        random_state=0,
    )
    return Job(
        lambda: model.fit(x, y),
        lambda _: flatten(list(zip(model.coefs_, model.intercepts_, strict=True))),
    )


def settings(options: dict[str, str]) -> dict[str, Array]:
    """The command line's options for plain SGD, or with none scikit-learn's defaults."""
    if not options:
        return {}
    return {
        "hidden_layer_sizes": [int(size) for size in options["--hidden"].split(",")],
        "activation": options["--activation"],
        "solver": options["--optimizer"],
        "learning_rate_init": float(options["--lr"]),
        "momentum": float(options["--momentum"]),
        "nesterovs_momentum": False,
        "alpha": 0,
        "batch_size": int(options["--batch"]),
        "max_iter": int(options["--epochs"]),
        "n_iter_no_change": int(options["--epochs"]),
    }


def split(data: Path, seed: int) -> list[tuple[Array, Array]]:
    """The training and the test rows, scaled as the command line scales them."""
    if data.is_dir():
        parts = (read_images(data, part) for part in ("train", "t10k"))
        return [(x / np.float32(255), y) for x, y in parts]
    x, y = read_iris()
    train, test = train_test_split(np.arange(len(y)), test_size=0.2, stratify=y, random_state=seed)
    x = ((x - x[train].mean(0)) / x[train].std(0)).astype(np.float32)
    return [(x[train], y[train]), (x[test], y[test])]


def prepare(work: Work) -> Job:
    if work.kind == "fit":
        return lbfgs(work)
    _, data, *rest = work.arguments
    chosen = settings(dict(zip(rest[::2], rest[1::2], strict=True)))
    runs = [
        (MLPClassifier(random_state=seed, **chosen), *split(Path(data), seed))
        for seed in range(work.seeds)
    ]
    return Job(
        lambda: [model.fit(*train) for model, train, _ in runs],
        lambda _: [model.score(*test) for model, _, test in runs],
    )
