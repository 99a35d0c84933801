"""Runs the program that $SIMDNN names, in a folder of its own, on inputs made here."""

import csv
import io
import json
import os
import random
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.path.abspath(os.environ["SIMDNN"])
IRIS = str(Path(__file__).resolve().parents[2] / "data/iris.csv")
QUICK = "--hidden 8 --epochs 20 --lr 0.02"


def blobs(classes=("a", "b", "c"), rows_each=40, seed=1):
    """A header and rows sorted by class, which the first two columns tell apart."""
    noise = random.Random(seed)
    return [["u", "v", "kind"]] + [
        [round(noise.gauss(4 * i, 0.5), 3), round(noise.gauss(4 * (i % 2), 0.5), 3), name]
        for i, name in enumerate(classes)
        for _ in range(rows_each)
    ]


def prices(rows=300):
    noise = random.Random(2)
    points = [(round(noise.random(), 3), round(noise.random(), 3)) for _ in range(rows)]
    return [["u", "v", "price"]] + [[u, v, 5e5 + 1e5 * u - 5e4 * v + 0.25] for u, v in points]


def stripes(count, side, seed):
    """Labels, and images that are bright in the row that their label names."""
    noise = random.Random(seed)
    labels = [i % 3 for i in range(count)]
    return labels, [
        [noise.randrange(40) + 200 * (pixel // side == label) for pixel in range(side * side)]
        for label in labels
    ]


def parse_csv(text):
    return list(csv.reader(io.StringIO(text)))


def snapshot(folder):
    return {
        str(path.relative_to(folder)): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


class CliTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name)
        self.write_table("blobs.csv", blobs())

    def write_table(self, name, rows):
        with open(self.root / name, "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)

    def write_idx(self, name, side):
        """Returns the same images as rows of a table: the training rows, then 30 test rows."""
        folder = self.root / name
        folder.mkdir()
        rows = []
        for part, count in (("train", 90), ("t10k", 30)):
            labels, images = stripes(count, side, seed=count)
            (folder / f"{part}-images-idx3-ubyte").write_bytes(
                struct.pack(">4I", 0x803, count, side, side) + b"".join(map(bytes, images))
            )
            (folder / f"{part}-labels-idx1-ubyte").write_bytes(
                struct.pack(">2I", 0x801, count) + bytes(labels)
            )
            rows += [[*image, label] for image, label in zip(images, labels, strict=True)]
        return rows

    def start(self, command, *more, **options):
        """`command` is split at spaces; each of `more` is one argument."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [PROGRAM, *command.split(), *more], cwd=self.root, encoding="utf-8", **pipes | options
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def simdnn(self, command, *more, status=0, stdin_text=None, **options):
        process = self.start(command, *more, **options)
        out, err = process.communicate(stdin_text, timeout=120)
        self.assertEqual(process.returncode, status, err)
        return subprocess.CompletedProcess(process.args, status, out, err)

    def assert_fails(self, status, message, command, *more, **options):
        run = self.simdnn(command, *more, status=status, **options)
        self.assertIn(message, run.stderr)
        return run

    def metrics(self, out="run"):
        return json.loads((self.root / out / "metrics.json").read_text(encoding="utf-8"))

    def model_bytes(self, out="run"):
        return (self.root / out / "model.safetensors").read_bytes()

    def train(self, command=f"blobs.csv {QUICK}", *more, out="run"):
        self.simdnn(f"train {command} --out {out}", *more)
        return self.metrics(out)

    def start_endless(self, command):
        """Returns once the first progress line is out."""
        process = self.start(f"{command} --epochs 100000000 --lr 0.001")
        self.assertTrue(any(line.startswith("epoch ") for line in process.stderr))
        return process
