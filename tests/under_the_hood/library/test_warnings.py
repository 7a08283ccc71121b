"""In these tests our own warnings are errors, and other libraries' are not."""

import warnings

import numpy as np
import pytest


def warn_from(module):
    warnings.warn_explicit("going away", DeprecationWarning, "somewhere.py", 1, module)


@pytest.mark.parametrize("module", ["micrograd_nn.viz.plots", "common", __name__])
def test_a_warning_about_our_code_is_an_error(module):
    with pytest.raises(DeprecationWarning):
        warn_from(module)


def test_a_numpy_overflow_warning_is_an_error():
    with pytest.raises(RuntimeWarning):
        np.exp(1000.0)


def test_a_warning_inside_another_library_is_only_reported():
    with warnings.catch_warnings(record=True) as reported:  # this keeps pytest's filters
        warn_from("matplotlib._mathtext")
    assert len(reported) == 1
