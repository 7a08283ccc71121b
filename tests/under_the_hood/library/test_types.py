"""A user's type checker sees the real types."""

import pytest

PROGRAM = """
from typing import assert_type

from micrograd_nn import MLP, SGD, Model, Neuron, Value, dot, fit, maximum, mse, tanh
from micrograd_nn.support.backend import backend
from micrograd_nn.tensor import Tensor, TensorLayer, TensorMLP, TensorModel, stack

v, t = Value(1), Tensor([1, 2])
assert_type(tanh(v), Value)
assert_type(tanh(0.5), float)
assert_type(tanh(t), Tensor)
assert_type(maximum(0, v), Value)
assert_type(1 - v.exp() ** 2, Value)
assert_type(v.grad, float)
assert_type(dot([v], [v]), Value)
assert_type(dot([1.0], [v]), Value)
assert_type(dot([1.0], [2.0]), float)
assert_type(dot(t, t), Tensor)
assert_type(stack([t, t]).swapaxes(0, 1).sum().item(), float)
assert_type(Neuron(2)([1, 2]), Value)
assert_type(MLP(2, (4, 1)).parameters(), list[Value])
assert_type(TensorMLP(2, range(3, 0, -1)).parameters(), list[Tensor])
assert_type(TensorMLP(2, [1])([[1, 2]]), Tensor)
assert_type(TensorLayer(2, 1)([[1, 2]]), Tensor)


class Mine(Model):
    def forward(self, x: list[float]) -> Value:
        return v * x[0]


class MineOnTensors(TensorModel):
    def forward(self, x: Tensor) -> Tensor:
        return t * x


for model in (Mine(), MineOnTensors()):
    fit(model, [1], [1], loss=mse, optimizer=SGD(model.parameters(), 0.1), epochs=1)
MLP(2, 4)  # type: ignore[arg-type]
backend.packing.mvoe  # type: ignore[attr-defined]
"""


@pytest.mark.slow
def test_mypy_accepts_a_users_program_and_knows_what_each_call_returns(project, monkeypatch):
    from mypy import api

    monkeypatch.chdir(project)
    report, _, status = api.run(["--strict", "--config-file=", "-c", PROGRAM])
    assert status == 0, report
