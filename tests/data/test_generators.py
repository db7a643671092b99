import math

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

from linviz.data.errors import DataError
from linviz.data.generators import GENERATORS, GeneratorSettings, bayes_error, bayes_quadratic, generate

PARAMETERS = [(g.name, p) for g in GENERATORS.values() for p in g.parameters if p.name not in ("n", "seed")]
UNLIKE = {"a_spread_x": 2.0, "a_correlation": 0.6, "b_spread_y": 0.4, "b_mean_y": 0.0, "share": 0.3}


def points(name, **values):
    x, y, classes = generate(GeneratorSettings(name, tuple(values.items()))).columns
    return np.column_stack([x.values, y.values]), classes.values


@pytest.mark.parametrize("name", GENERATORS)
def test_the_seed_fixes_the_points_and_more_points_keep_the_first(name):
    X, y = points(name, n=50)
    more, more_y = points(name, n=80)
    assert np.array_equal(X, more[:50])
    assert np.array_equal(y, more_y[:50])
    assert not np.array_equal(X, points(name, n=50, seed=2)[0])
    assert len(set(y)) == (1 if GENERATORS[name].regression else len(GENERATORS[name].labels))


@pytest.mark.parametrize(("name", "parameter"), PARAMETERS, ids=lambda value: getattr(value, "name", value))
def test_one_step_of_a_slider_moves_the_points_a_little(name, parameter):
    moved = points(name, **{parameter.name: parameter.default + parameter.step})[0]
    distances = np.linalg.norm(moved - points(name)[0], axis=1)
    assert distances.max() > 0
    assert np.quantile(distances, 0.9) < 0.7
    for end in (parameter.low, parameter.high):
        assert np.isfinite(points(name, **{parameter.name: end})[0]).all()


def test_separable_points_keep_their_gap():
    X, y = points("separable", n=2_000, gap=0.5, angle=90)
    assert X[y == 1, 1].min() - X[y == 0, 1].max() == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    "generator_settings",
    [
        GeneratorSettings("spiral"),
        *(
            GeneratorSettings("xor", (value,))
            for value in [("slope", 1), ("n", 2.5), ("n", 2e6), ("noise", math.nan)]
        ),
    ],
)
def test_bad_recipes(generator_settings):
    with pytest.raises(DataError):
        generate(generator_settings)


def test_the_bayes_rule_is_the_true_log_odds_and_errs_as_stated():
    generator_settings = GeneratorSettings("gaussians", tuple(UNLIKE.items()))
    X, y = points("gaussians", n=400_000, **UNLIKE)
    weights, intercept = bayes_quadratic(generator_settings)
    scores = np.column_stack([X, X[:, 0] ** 2, X.prod(axis=1), X[:, 1] ** 2]) @ weights + intercept
    a, b = (
        multivariate_normal([-1, -1], [[4, 1.2], [1.2, 1]]),
        multivariate_normal([1, 0], [[1, 0], [0, 0.16]]),
    )
    np.testing.assert_allclose(scores, b.logpdf(X) - a.logpdf(X) + math.log(0.3 / 0.7), atol=1e-9)
    assert y.mean() == pytest.approx(0.3, abs=1e-4)
    assert bayes_error(generator_settings) == pytest.approx(np.mean((scores > 0) != y), abs=2e-3)


@pytest.mark.parametrize("mean", [-1.0, -0.9, 1.0, 5.0])
def test_bayes_error_with_equal_covariances(mean):
    generator_settings = GeneratorSettings("gaussians", (("b_mean_x", mean), ("b_mean_y", mean)))
    assert bayes_error(generator_settings) == pytest.approx(norm.cdf(-(mean + 1) / math.sqrt(2)), rel=1e-4)


def test_other_generators_have_no_bayes_rule():
    assert bayes_quadratic(GeneratorSettings("moons")) is None
    assert bayes_error(GeneratorSettings("moons")) is None
