"""The truth behind generated points: fresh samples of it, and the weights and scores that a fit aims at."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

from linviz.analysis.feature_map import FeatureMap
from linviz.analysis.result import Result
from linviz.analysis.slices import LinearPredictor
from linviz.arrays import Floats
from linviz.data.generators import (
    GENERATORS,
    QUADRATIC_POWERS,
    Draws,
    Generator,
    GeneratorSettings,
    bayes_quadratic,
    values_of,
)
from linviz.scene.scene import Scene
from linviz.scene.specification import Variable
from linviz.solver import FittedModel
from linviz.solver.basis import Basis
from linviz.solver.monomials import Terms, monomials
from linviz.solver.samples import Sampler, Samples

X_SPAN = (0.0, 10.0)  # of every generated regression


def has_truth(scene: Scene) -> bool:
    """Whether the scene predicts a generator's own outcome from its own features, on unweighted rows."""
    if scene.generator_settings is None:
        return False
    generator, specification = GENERATORS[scene.generator_settings.name], scene.specification
    *features, outcome = scene.data.names[: 2 if generator.regression else 3]
    return (
        scene.model.is_classifier != generator.regression
        and (generator.regression or scene.classes == generator.labels)
        and specification.variables == tuple(map(Variable, features))
        and specification.outcome == Variable(outcome)
        and specification.where is None
        and specification.row_weights is None
    )


@dataclass(frozen=True)
class Truth:
    """A generator, as seen by one fit. Scores are on that fit's scale."""

    settings: GeneratorSettings
    fit: FittedModel
    feature_map: FeatureMap
    rows: int  # in a sample

    @classmethod
    def of(cls, result: Result) -> Truth | None:
        scene, fit = result.scene, result.fit
        if scene.generator_settings is None or fit is None or not has_truth(scene):
            return None
        if fit.model.is_classifier and fit.classes != scene.classes:
            return None
        return cls(scene.generator_settings, fit, result.rows.feature_map, len(result.rows.train.y))

    @property
    def _generator(self) -> Generator:
        return GENERATORS[self.settings.name]

    @cached_property
    def _values(self) -> dict[str, float]:
        return values_of(self.settings)

    @property
    def noise_variance(self) -> float:
        """The variance of a regression's outcome about its true curve."""
        return self._values["noise"] ** 2

    def sampler(self, seed: int) -> Sampler:
        """Draw new tables. Each point's class is left to chance too, as the textbook formulas assume."""
        # The second number keeps these apart from the generator's own draws at the same seed.
        positions, uniform, normal = np.random.default_rng([seed, 1]).spawn(3)

        def draw(count: int) -> Samples:
            draws = Draws.of(positions.integers(6 << 20, size=count * self.rows), uniform, normal)
            x, y, label = self._generator.place(draws, self._values)
            features, outcome = ([x], y) if self._generator.regression else ([x, y], label.astype(np.intp))
            return Samples(
                y=outcome.reshape(count, -1), X=np.stack(features, -1).reshape(count, self.rows, -1)
            )

        return draw

    def scores(self, X: Floats) -> Floats | None:
        """The true curve of a regression, or the true log-odds where they are known, at (n, d) points."""
        if self._generator.regression:
            u, zeros = X[:, 0] / X_SPAN[1], np.zeros(len(X))
            # A quantile's curve runs through that quantile of the noise.
            noise = NormalDist().inv_cdf(self.fit.model.effective(self.fit.settings).quantile)
            return self._generator.place(Draws(zeros, u, zeros, zeros + noise, zeros), self._values)[1]
        return None if self.log_odds is None else self.log_odds.decision_function(X)

    @cached_property
    def log_odds(self) -> LinearPredictor | None:
        """The true score of a classifier, where it is known."""
        if self._polynomial is None or self._generator.regression:
            return None
        quadratic = monomials(Terms.linear(2), 2)
        weights = np.array([self._polynomial[powers] for powers in (*quadratic.powers, (0, 0))])
        return LinearPredictor(self.feature_map, Basis.raw(quadratic), weights)

    @cached_property
    def parameters(self) -> Floats | None:
        """The true weights and then the intercept; None unless the model's terms can spell the truth."""
        if self._polynomial is None:
            return None
        constant = (0,) * self.fit.basis.monomials.features
        free = {*self.fit.powers, *([constant] if self.fit.settings.intercept else [])}
        if any(abs(weight) > 1e-12 and powers not in free for powers, weight in self._polynomial.items()):
            return None
        return np.array([self._polynomial.get(powers, 0.0) for powers in (*self.fit.powers, constant)])

    @cached_property
    def _polynomial(self) -> dict[tuple[int, ...], float] | None:
        """The true score's weight for each tuple of powers, if it is a known polynomial."""
        fit = self.fit
        if self.settings.name == "noisy-line":
            at_origin = self.scores(np.zeros((1, 1)))
            assert at_origin is not None
            return {(1,): self._values["slope"], (0,): float(at_origin[0])}
        quadratic = bayes_quadratic(self.settings)
        if quadratic is None or fit.model.scale != "probability" or fit.objective.class_weights is not None:
            return None
        sign = 1 if fit.positive else -1
        return {(0, 0): sign * quadratic[1]} | dict(
            zip(QUADRATIC_POWERS, (sign * quadratic[0]).tolist(), strict=True)
        )
