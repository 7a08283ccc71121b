"""Lesson 9: vanishing gradients and initialization."""

import numpy as np
import pytest
from lessons import figures, run

from micrograd_nn import MLP, Adam, fit, mse

pytestmark = pytest.mark.slow


def test_gradients_vanish_with_the_sigmoid_and_with_small_weights(printed):
    tanh, *vanished = figures(printed, "tanh +#.*?sigmoid +#.*?weights +#")
    assert max(vanished) < 1e-3 * tanh


def test_those_networks_stay_at_the_baseline_even_with_a_larger_learning_rate(printed):
    baseline, tanh, *stuck = figures(printed, r"gives #\..*?tanh +#.*?sigmoid +#.*?weights +#")
    assert tanh < baseline / 2 and np.allclose(stuck, baseline, 0.02)
    *stuck, shallow = figures(printed, "learning rate:.*sigmoid +#.*weights +#.*two layers +#")
    assert shallow < baseline / 2 and np.allclose(stuck, baseline, 0.02)


def test_narrow_relu_networks_usually_have_a_dead_layer_and_then_cannot_learn(printed):
    (blocked,) = figures(printed, "width 2:.*?; #% of networks")
    assert abs(blocked - 90) < 7  # 4 standard deviations
    dead, blocked = figures(printed, "width 12:.*? #%.*?; #% of")
    assert 25 < dead < 40 and blocked < 10
    baseline, narrow, wide = figures(printed, r"gives #\..*dead layer +#.*wide +#")
    assert narrow >= baseline and wide < baseline / 2


def test_answer_1_three_sigmoid_layers_learn_and_eight_do_not(lesson, seed):
    models = [MLP(1, [6] * depth + [1], "sigmoid", seed=seed) for depth in (3, 8)]
    three, eight = (lesson.train(model, 0.3)[-1] for model in models)
    assert three < lesson.baseline / 2 and eight == pytest.approx(lesson.baseline, rel=0.02)


def test_answer_2_exploding_gradients_ruin_the_training(lesson, seed):
    builder = '"big": lambda: MLP(1, LAYERS, "relu", init=lambda rng, nin: rng.uniform(-3, 3)),'
    found = run("09", ('"sigmoid": ', f'{builder} "sigmoid": '), seed=seed, until="starts = ")
    assert figures(found.printed, "big +#")[0] > 1e6
    try:
        losses = lesson.train(found.BUILDERS["big"](), lr=0.005)
    except OverflowError as error:
        assert "Training diverged" in str(error)
    else:
        assert min(losses) > 0.999 * lesson.baseline


def test_answer_3_adam_trains_the_deep_sigmoid_network(lesson, seed):
    model = MLP(1, lesson.LAYERS, "sigmoid", seed=seed)
    adam = Adam(model.parameters(), 0.02)
    losses = fit(model, lesson.xs, lesson.targets, loss=mse, optimizer=adam, epochs=600)
    assert losses[-1] < lesson.baseline / 2
