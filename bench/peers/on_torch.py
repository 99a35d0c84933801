"""PyTorch, eager, with fused optimizers and the data already in tensors."""

from contextlib import nullcontext

import numpy as np
import torch
from harness.work import Array, Work
from torch import nn
from torch.nn import functional

from .job import Job

VERSION = f"{torch.__version__}, {'MKL' if torch.backends.mkl.is_available() else 'OpenBLAS'}"

torch.set_flush_denormal(True)


def network(work: Work) -> nn.Sequential:
    activation = {"relu": lambda: nn.ReLU(inplace=True), "tanh": nn.Tanh, "sigmoid": nn.Sigmoid}
    modules: list[nn.Module] = []
    for weights, bias in work.layers():
        if modules:
            modules.append(activation[work.activation]())
            modules += [nn.Dropout(work.dropout)] if work.dropout else []
        linear = nn.Linear(*weights.shape)
        linear.weight.data = torch.tensor(np.ascontiguousarray(weights.T))
        linear.bias.data = torch.tensor(bias)
        modules.append(linear)
    return nn.Sequential(*modules)


def train(work: Work, x: Array) -> Job:
    model = network(work)
    bf16 = work.precision == "bf16"
    x = x.bfloat16() if bf16 else x  # Autocast would convert it again at every step.
    y = torch.tensor(work.answers(), dtype=None if work.regress else torch.int64)
    loss = functional.mse_loss if work.regress else functional.cross_entropy
    method = torch.optim.Adam if work.optimizer == "adam" else torch.optim.SGD
    optimizer = method(model.parameters(), lr=work.rate, fused=True)

    def step(x: Array, y: Array) -> None:
        optimizer.zero_grad()
        with torch.autocast("cpu") if bf16 else nullcontext():
            value = loss(model(x), y)
        value.backward()
        optimizer.step()

    def run() -> None:
        for _ in range(work.epochs):
            if work.batch:
                for rows in torch.randperm(work.m).split(work.batch):
                    step(x.index_select(0, rows), y.index_select(0, rows))
            else:
                step(x, y)

    return Job(run, lambda _: nn.utils.parameters_to_vector(model.parameters()).detach().numpy())


def prepare(work: Work) -> Job:
    x = torch.tensor(work.features())
    if work.kind == "train":
        return train(work, x)
    if work.kind == "predict":
        model = network(work)
        return Job(torch.inference_mode()(lambda: model(x).softmax(1)), torch.Tensor.numpy)
    if work.kind == "bias_tanh":
        bias, result = torch.tensor(work.read("bias")), torch.empty_like(x)
        return Job(lambda: torch.add(x, bias, out=result).tanh_(), torch.Tensor.numpy)
    labels = torch.tensor(work.answers(), dtype=torch.int64)
    x.requires_grad_()
    return Job(
        lambda: torch.autograd.grad(functional.cross_entropy(x, labels), x)[0], torch.Tensor.numpy
    )
