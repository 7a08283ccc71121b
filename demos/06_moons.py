"""Lesson 6: train a network with every step written out: forward, backward, update."""

import matplotlib.pyplot as plt
from common import command_line, keep
from sklearn.datasets import make_moons

from micrograd_nn import MLP, Value, relu
from micrograd_nn.viz import plot_decision_boundary, plot_learning_curves

STEPS, RATE, WEIGHT_DECAY = 200, 0.3, 0.0002


def train(seed: int) -> tuple[MLP, list[float]]:
    X, labels = make_moons(100, noise=0.1, random_state=2 * seed)
    signs = 2 * labels - 1  # the classes as -1 and +1
    model = MLP(2, [16, 16, 1], "relu", seed=seed)
    losses = []
    for step in range(STEPS):
        # Forward. The hinge loss is 0 for a point that is on its own side by a margin of 1.
        scores = [model(x) for x in X]
        margins = [t * score for t, score in zip(signs, scores, strict=True)]
        loss = sum((relu(1 - margin) for margin in margins), Value(0)) / len(X)

        # Backward. Gradients add up, so the last step's must go first.
        model.zero_grad()
        loss.backward()

        # Update. Go downhill in ever smaller steps; weight decay pulls each weight toward 0.
        rate = RATE * (1 - step / STEPS)
        for p in model.parameters():
            p.data -= rate * (p.grad + WEIGHT_DECAY * p.data)
        losses.append(loss.data)
    return model, losses


def accuracy_on_fresh_points(model: MLP, seed: int) -> float:
    X, labels = make_moons(1000, noise=0.1, random_state=2 * seed + 1)
    return float((labels == [score > 0 for score in model.predict(X)]).mean())


def main() -> None:
    options = command_line(__doc__).parse_args()
    print(f"Training on 100 points for {STEPS} steps ...")
    model, losses = train(options.seed)
    print(f"{model}: the loss fell from {losses[0]:.3f} to {losses[-1]:.3f}")
    print(f"Accuracy on 1,000 fresh points: {accuracy_on_fresh_points(model, options.seed):.3f}")
    print("Notice: the boundary is made of straight pieces, because ReLU is.")

    figure, (left, right) = plt.subplots(1, 2, figsize=(12, 4.5))
    plot_learning_curves({"hinge loss": losses}, left).set_title("Training")
    X, labels = make_moons(200, noise=0.1, random_state=2 * options.seed + 1)
    plot_decision_boundary(model, X, labels, right).set_title("Points that it has never seen")
    keep(figure, options.out / "06_moons.png")


if __name__ == "__main__":
    main()
