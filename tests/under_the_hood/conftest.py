"""Fault and property tests. They guard the library; the numbered tests above teach it."""

from pathlib import Path

import pytest
from hypothesis import settings

from micrograd_nn import MLP, Value
from micrograd_nn.tensor import Tensor, TensorMLP

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(params=[Value, Tensor, lambda x: Tensor([x])], ids=["Value", "0-d", "1-d"])
def node(request):
    """Makes a leaf that holds one number."""
    return request.param


@pytest.fixture(params=[MLP, TensorMLP])
def backend(request):
    return request.param


@pytest.fixture(scope="session")
def project():
    return Path(__file__).parents[2]
