"""Exchanges models with PyTorch in both directions, through the command line.

Usage: pytorch_exchange.py PATH/TO/simdnn
Needs a Python with torch and safetensors.
"""

import csv
import json
import subprocess
import sys
import tempfile
import unittest
from collections import OrderedDict
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import nn

SIMDNN = Path(sys.argv.pop(1)).resolve()
ACTIVATIONS = {"sigmoid": nn.Sigmoid, "tanh": nn.Tanh, "relu": nn.ReLU, "gelu": nn.GELU}


def predict_in_pytorch(path: Path, raw: torch.Tensor) -> torch.Tensor:
    """The recipe of docs/model-format.md."""
    with safe_open(path, "pt") as file:
        metadata = file.metadata()
    state = load_file(path)
    modules: list[nn.Module] = []
    for i in range(0, len(state), 2):
        outputs, inputs = state[f"{i}.weight"].shape
        modules += [nn.Linear(inputs, outputs), ACTIVATIONS[metadata["activation"]]()]
    dtype = state["0.weight"].dtype
    model = nn.Sequential(*modules[:-1]).to(dtype)
    model.load_state_dict(state)

    def scaling(key: str) -> list[torch.Tensor]:
        values = json.loads(metadata.get(key, '{"offset": 0, "factor": 1}'))
        return [torch.tensor(values[part], dtype=torch.float64) for part in ("offset", "factor")]

    offset, factor = scaling("feature_scaling")
    last_layer: torch.Tensor = model(((raw.double() - offset) * factor).to(dtype)).double()
    if metadata["task"] == "classify":
        return last_layer.softmax(dim=1)
    offset, factor = scaling("target_scaling")
    return last_layer / factor + offset


class Exchange(unittest.TestCase):
    def setUp(self) -> None:
        torch.manual_seed(0)
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.raw = torch.randn(200, 4, dtype=torch.float64) * 3 + 1

    def simdnn(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [SIMDNN, *arguments], cwd=self.folder, capture_output=True, text=True, check=False
        )

    def write_table(self, labels: torch.Tensor) -> None:
        with (self.folder / "data.csv").open("w", newline="") as file:
            rows = torch.column_stack([self.raw, labels]).tolist()
            csv.writer(file).writerows([["a", "b", "c", "d", "out"], *rows])

    def assert_predicts(self, expected: torch.Tensor, *arguments: str) -> None:
        """Compares the last columns of `predict`: probabilities, or a regression's one value."""
        columns = expected.shape[1]
        result = self.simdnn("predict", *arguments, *(["--proba"] if columns > 1 else []))
        self.assertEqual(result.returncode, 0, result.stderr)
        rows = list(csv.reader(result.stdout.splitlines()))[1:]
        actual = [[float(value) for value in row[-columns:]] for row in rows]
        torch.testing.assert_close(expected.new_tensor(actual), expected, rtol=1e-5, atol=1e-5)

    def test_pytorch_runs_our_models(self) -> None:
        for labels in (self.raw[:, :3].argmax(dim=1), self.raw.sum(dim=1) * 10 + 500):
            self.write_table(labels)
            for activation in ACTIVATIONS:
                for precision in ("f32", "f64"):
                    with self.subTest(activation=activation, precision=precision):
                        options = f"--activation {activation} --precision {precision}"
                        command = f"train data.csv --hidden 7,5 --epochs 20 {options} --out run"
                        result = self.simdnn(*command.split(), "--force")
                        self.assertEqual(result.returncode, 0, result.stderr)
                        path = self.folder / "run/model.safetensors"
                        expected = predict_in_pytorch(path, self.raw)
                        self.assert_predicts(expected, str(path), "data.csv")

    def test_we_run_pytorchs_models(self) -> None:
        self.write_table(self.raw[:, :3].argmax(dim=1))
        for name, activation in ACTIVATIONS.items():
            for dtype in (torch.float32, torch.float64, torch.float16, torch.bfloat16):
                with self.subTest(activation=name, dtype=dtype):
                    modules = OrderedDict(
                        fc1=nn.Linear(4, 6),
                        first=activation(),
                        fc2=nn.Linear(6, 6, bias=False),
                        second=activation(),
                        fc10=nn.Linear(6, 3),
                    )
                    model = nn.Sequential(modules).to(dtype)
                    save_file(model.state_dict(), self.folder / "model")
                    expected = model.double()(self.raw).softmax(dim=1)
                    self.assert_predicts(expected, "model", "data.csv", "--activation", name)

    def test_other_layers_are_refused_by_name(self) -> None:
        self.write_table(self.raw[:, 0])
        model = nn.Sequential(OrderedDict(fc=nn.Linear(4, 3), norm=nn.BatchNorm1d(3)))
        save_file(model.state_dict(), self.folder / "model")
        result = self.simdnn("predict", "model", "data.csv", "--activation", "relu")
        self.assertEqual(result.returncode, 1)
        self.assertIn("something else: norm", result.stderr)


if __name__ == "__main__":
    unittest.main()
