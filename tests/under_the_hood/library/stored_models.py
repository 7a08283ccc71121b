"""The custom classes and functions that the stored pickles of earlier releases refer to."""

import numpy as np

from micrograd_nn import MLP, Layer, Model, Neuron, Op, Value, bce, cross_entropy, dot, softmax
from micrograd_nn.tensor import Tensor, TensorLayer, TensorModel, WholeOp, concatenate, stack


def cubed(x):
    return x**3


def slopes_of_cubed(y, x):
    return (3 * x**2,)


class Remembers(Neuron):
    def forward(self, x):
        self.x = x
        return super().forward(x)


class OnValues(Model):
    """Stores a result that was computed with every operation that the library has for Values."""

    def __init__(self):
        self.body = MLP(2, [3, 2], Op("cube", cubed, slopes_of_cubed), seed=0)
        self.head, self.gain, self.functions = Layer(2, 1), Value(0.5), [dot, bce, softmax]
        self.head.neurons[0] = Remembers(2, "sigmoid", seed=0)

    def forward(self, x):
        (p,) = self.head(softmax(self.body(x)))
        self.out = bce(p, 1) + dot([p, self.gain], x) / 2 + 2**p + p**2
        return self.out


class OnTensors(TensorModel):
    """The same for Tensors."""

    def __init__(self):
        self.layer = TensorLayer(2, 3, Op("cube", cubed, slopes_of_cubed), seed=0)
        self.W, self.functions = Tensor([[1, 2], [3, -1], [0.5, 0]]), [stack, cross_entropy]

    def forward(self, x):
        h = self.layer(x) @ self.W / 9
        h = stack([h, softmax(h)]).swapaxes(0, 1).reshape(-1, 4)
        z = concatenate([h[:, :2], h.T[[3, 3]].T], axis=1)
        zeros = np.zeros(len(x))
        self.out = z.max(1) + z.sum(1) + cross_entropy(z, zeros) + bce(z.mean(1).sigmoid(), zeros)
        return self.out


def product_slopes(y, A, B):
    return (lambda g: g @ B.T, lambda g: A.T @ g)


product = WholeOp("product", np.matmul, product_slopes)


class Recorder:
    """A formula that keeps the last array that it was given."""

    def __call__(self, x):
        self.x = x
        return x**3


class Keeps(TensorModel):
    """Stores the array types that release 0.3 passes to custom code, and a `WholeOp`'s result."""

    def __init__(self):
        self.W, self.cube = Tensor([[0.5, -1], [2, 0.25]]), Op("cube", Recorder(), slopes_of_cubed)

    def forward(self, x):
        self.x, self.out = x, self.cube(product(x, self.W.mT) / 2).sum(1)
        return self.out
