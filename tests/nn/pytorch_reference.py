"""Prints pytorch_reference.txt: where PyTorch, in float64, takes a 4-5-3 network in 12 steps."""

import torch
from torch import nn

STEPS = 12


def show(name: str, values: torch.Tensor) -> None:
    print(name, *(f"{value:.12g}" for value in values.flatten().tolist()))


def sixty_fourths(*shape: int) -> torch.Tensor:
    """Random values that float32 and short decimals both hold exactly."""
    return torch.randint(-64, 65, shape).double() / 64


def main() -> None:
    torch.manual_seed(0)
    features, targets, start = sixty_fourths(10, 4), sixty_fourths(10, 3), sixty_fourths(43)
    labels = torch.arange(10) % 3
    for name, values in [("features", features), ("targets", targets), ("start", start)]:
        show(name, values)

    def run(name: str, activation: nn.Module, l2: float = 0, decay: float = 0) -> None:
        model = nn.Sequential(nn.Linear(4, 5), activation, nn.Linear(5, 3)).double()
        nn.utils.vector_to_parameters(start.clone(), model.parameters())
        weights = [p for p in model.parameters() if p.dim() == 2]
        biases = [p for p in model.parameters() if p.dim() == 1]
        optimizer: torch.optim.Optimizer
        if name.startswith("sgd"):
            optimizer = torch.optim.SGD(model.parameters(), lr=0.05, momentum=0.9)
        else:
            groups = [{"params": weights, "weight_decay": decay}, {"params": biases}]
            optimizer = torch.optim.AdamW(groups, lr=0.05, weight_decay=0)
        cosine = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, STEPS)
        for _ in range(STEPS):
            optimizer.zero_grad()
            if name.endswith("regress"):
                loss = nn.functional.mse_loss(model(features), targets)
            else:
                loss = nn.functional.cross_entropy(model(features), labels)
            (loss + l2 * sum(w.square().sum() for w in weights)).backward()
            optimizer.step()
            if name.endswith("cosine"):
                cosine.step()
        show(name, nn.utils.parameters_to_vector(model.parameters()))

    run("sgd", nn.Tanh())
    run("sgd_regress", nn.Sigmoid(), l2=0.01)
    run("adam", nn.ReLU())
    run("adam_cosine", nn.GELU(), l2=0.01, decay=0.1)


if __name__ == "__main__":
    main()
