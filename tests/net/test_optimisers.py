import numpy as np
import pytest

from cdpc.net.optimisers import adam

GRADIENTS = np.random.default_rng(0).normal(size=(20, 3))


def test_adam_steps_by_weighted_averages_of_all_gradients_so_far():
    mean = square = np.zeros(3)
    for gradient in GRADIENTS:
        mean, square, step = adam(mean, square, gradient, 0.1, 0.8, 0.9)
    ages = np.arange(len(GRADIENTS))[::-1]
    slow_mean, slow_square = 0.2 * 0.8**ages @ GRADIENTS, 0.1 * 0.9**ages @ GRADIENTS**2
    assert step == pytest.approx(0.1 * slow_mean / np.sqrt(slow_square), rel=1e-5)


def test_equal_weights_and_a_falling_rate_make_it_adagrad():
    mean = square = np.zeros(3)
    for count, gradient in enumerate(GRADIENTS, 1):
        mean, square, step = adam(mean, square, gradient, count**-0.5, 0, 1 - 1 / count)
    assert step == pytest.approx(GRADIENTS[-1] / np.linalg.norm(GRADIENTS, axis=0), rel=1e-5)
