"""Lesson 6: the training loop and optimizers."""

import pytest
from lessons import figures, run

pytestmark = pytest.mark.slow


def test_training_needs_zero_grad(printed):
    without, with_zero_grad = figures(printed, "is still #.*is only #")
    assert with_zero_grad < 0.01 * without


def test_the_network_classifies_new_points(printed):
    assert figures(printed, "new points: #")[0] > 0.97


def test_mini_batches_reach_a_lower_loss_in_the_same_number_of_epochs(printed):
    losses = figures(printed, " 20 steps: +# +# +# +#.* 200 steps: +# +# +# +#")
    assert min(losses[4:]) < min(losses[:4]) / 2


def test_momentum_and_adam_help_in_a_valley_and_only_adam_in_a_narrower_one(printed):
    plain, momentum, adam = figures(printed, "by  10: +# +# +#")
    assert max(momentum, adam) < plain / 10
    *others, adam_when_narrower = figures(printed, "by 100: +# +# +#")
    assert adam_when_narrower == adam and min(others) > 0.5


def test_answer_1_an_update_without_data_raises_an_error():
    with pytest.raises(TypeError, match=r"p\.data -="):
        run("06", ("p.data -= lr", "p -= lr"), until="STEPS = ")


def test_answer_2_tanh_follows_the_moons_and_too_few_neurons_do_not(seed):
    def accuracy(network):
        return run("06", ('[8, 8, 1], "relu"', network), seed=seed, until="X_fresh").accuracy

    assert accuracy('[8, 8, 1], "tanh"') > 0.97
    assert accuracy('[2, 1], "relu"') < 0.95
    assert 0.83 < accuracy('[1], "relu"') < 0.91


def test_answer_3_batches_of_one_need_a_small_learning_rate(seed):
    edits = [("range(STEPS)", "range(1)"), ("[0.1, 0.3, 1, 3]", "[0.1, 1]"), ("100, 10)", "10, 1)")]
    found = run("06", *edits, seed=seed, skip=("X_fresh", "06_training.gif"), until="rates = ")
    losses = figures(found.printed, " 200 steps: +# +#.* 2000 steps: +# +#")
    small_in_tens, large_in_tens, small_in_ones, large_in_ones = losses
    assert small_in_ones < small_in_tens / 2 and large_in_ones > 0.3 > large_in_tens


def test_answer_4_in_a_valley_at_an_angle_adam_is_stuck_too():
    edit = ("(stretch * v)", "(stretch * (v + u / 2))")
    found = run("06", edit, skip=("STEPS = ", "X_fresh", "06_training.gif", "rates = "))
    assert min(figures(found.printed, "by 100: +# +# +#")) > 1
