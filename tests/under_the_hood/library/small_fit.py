"""A tiny dataset, and a short call of `fit` on it in which any setting can be changed."""

from micrograd_nn import SGD, fit, mse

X, Y = [[0, 1], [1, 0], [1, 1], [2, 1], [0, 3]], [0, 1, 1, 0, 1]


def train(model, X=X, y=Y, **settings):
    defaults = {"loss": mse, "optimizer": SGD(model.parameters(), 0.05), "epochs": 3}
    return fit(model, X, y, **defaults | settings)
