"""The Python interface: `fit`, and the `Fit` that it returns."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linviz.arrays import Array, Floats, Ints
from linviz.solver.context import Status
from linviz.solver.errors import SolverError
from linviz.solver.fitted_model import FittedModel
from linviz.solver.from_arrays import fit_arrays
from linviz.solver.inference import covariance, score_interval, wald_table
from linviz.solver.inputs import finite_numbers
from linviz.solver.options import Optimizer, Reduction, Targets


class Fit:
    """A fitted model: the score z = w·φ(x) + b, where φ(x) holds the polynomial terms of the features.

    `fit` makes one. It cannot be changed, and it can be pickled. With three or more classes and no
    positive class, most models give each of the K classes a score of its own.
    """

    __slots__ = ("_fitted",)

    def __init__(self, fitted: FittedModel) -> None:
        self._fitted = fitted

    def __repr__(self) -> str:
        return f"Fit({self.model}, {self.status}, weights={self.weights}, intercept={self.intercept})"

    def __reduce__(self) -> tuple[type["Fit"], tuple[FittedModel]]:
        # A solver's notes for its next fit may hold the training rows, which must not travel with the model.
        solution = replace(self._fitted.solution, warm_start=None)
        return Fit, (replace(self._fitted, solution=solution),)

    @property
    def model(self) -> str:
        """The name of the model, such as "logistic"."""
        return self._fitted.model.name

    @property
    def status(self) -> Status:
        """How the fit ended. Only "ok" claims that it is the one optimum."""
        return self._fitted.status

    @property
    def message(self) -> str:
        """The status in plain words."""
        return self._fitted.message

    @property
    def classes(self) -> tuple[str, ...]:
        """The names of the classes, in order. A regression has none."""
        return self._fitted.classes

    @property
    def weights(self) -> Floats:
        """The weights w in the units of X, of shape (p,), or (K, p) with a score for each class."""
        return self._fitted.weights

    @property
    def intercept(self) -> Any:
        """The intercept b: a float, or of shape (K,) with a score for each class."""
        return self._fitted.intercept

    @property
    def powers(self) -> tuple[tuple[int, ...], ...]:
        """For each weight, the exponent of each feature in its term."""
        return self._fitted.powers

    @property
    def standard_errors(self) -> Floats | None:
        """The standard errors of the weights and then the intercept, or None where the fit has none."""
        return self._fitted.standard_errors

    @property
    def covariance(self) -> Floats | None:
        """The covariance of the weights and then the intercept, or None where the fit has none.

        Its shape is (p + 1, p + 1), or with a score for each class K times that, class after class.
        """
        return None if self._fitted.solution.uncertainty is None else covariance(self._fitted)

    def interval(self, X: ArrayLike | None = None, level: float = 0.95, prediction: bool = False) -> Floats:
        """Return confidence intervals of the weights or, for the rows of X, of the predictions.

        Only an unpenalised regression or logistic fit with status "ok" has them.

        Parameters
        ----------
        X : array-like of shape (n, d), optional
            The rows whose predicted value, or probability of the positive class, is wanted.
        level : float
            The share of such intervals that hold the true value.
        prediction : bool
            For a regression, give the wider interval of a new outcome at each row.

        Returns
        -------
        ndarray of shape (n, 2), or without X (p + 1, 2)
            The low and the high end. Without X there is a row for each weight and last the intercept;
            with a score for each class the shape is (K − 1, p + 1, 2), each class against the first.
        """
        fitted = self._fitted
        if X is None:
            if prediction:
                raise SolverError("A prediction interval needs the rows X that it is for.")
            table = wald_table(fitted, level)
            return np.stack([table.low, table.high], axis=-1)
        points = fitted.as_points(finite_numbers(X, "X"))
        return fitted.outputs(np.column_stack(score_interval(fitted, points, level, prediction)))

    @property
    def support_vectors(self) -> Ints | None:
        """The indices of the rows on or inside the margins of an SVM, or None for other models."""
        return self._fitted.support_vectors

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return the score z of each row of X, of shape (n,), or (n, K) with a score for each class."""
        if not self._fitted.is_fitted:
            raise SolverError(self.message)
        return self._fitted.decision_function(finite_numbers(X, "X"))

    def predict(self, X: ArrayLike, threshold: float | None = None) -> Array:
        """Predict the label of each row of X or, for a regression, its value.

        Parameters
        ----------
        X : array-like of shape (n, d)
        threshold : float, optional
            The probability from which a row is of the positive class, or the score for a model that
            has no probabilities. By default it is halfway between the classes.

        Returns
        -------
        ndarray of shape (n,)
        """
        return self._fitted.predict(X, threshold)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Predict the probability of each class, for a model that has probabilities.

        Parameters
        ----------
        X : array-like of shape (n, d)

        Returns
        -------
        ndarray of shape (n, K)
            A column for each of `classes`. Where `positive` sets one class against several, there
            are two columns: the rest, and that class.
        """
        fitted = self._fitted
        if fitted.model.scale != "probability":
            raise SolverError(f"The model {self.model} gives no probabilities. Use decision_function.")
        scores = self.decision_function(X)
        if fitted.per_class:
            return fitted.outputs(scores)
        signs = [1, -1] if len(self.classes) == 2 and fitted.positive == 0 else [-1, 1]
        return fitted.outputs(scores[:, None] * signs)  # 1 − p would lose the small probabilities


def fit(
    X: ArrayLike,
    y: ArrayLike,
    model: str = "logistic",
    *,
    degree: int = 1,
    l1: float = 0.0,
    l2: float = 0.0,
    cost: float = 1.0,
    quantile: float = 0.5,
    intercept: bool = True,
    standardize: bool = False,
    targets: Targets | None = None,
    positive: object = None,
    counts: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    balance: bool = False,
    optimizer: Optimizer = "exact",
    learning_rate: float = 0.1,
    momentum: float = 0.9,
    epochs: int = 1000,
    reduction: Reduction = "mean",
    batch_size: int = 8,
    seed: int = 0,
    start: ArrayLike | None = None,
    warm: Fit | None = None,
) -> Fit:
    """Fit a linear classifier or regression.

    Parameters
    ----------
    X : array-like of shape (n, d), or (n,) for one feature
    y : array-like of shape (n,)
        Labels of at most ten classes, or numbers for a regression.
    model : str
        A key of `MODELS`, such as "regression", "huber", "quantile", "logistic", "lda" or "svm".
    degree : int
        The highest power of the features.
    l1 : float
        The lasso penalty: l1·‖w‖₁ is added to the summed loss. With `l2` it is the elastic net.
    l2 : float
        The ridge penalty: (l2/2)‖w‖² is added to the summed loss.
    cost : float
        The C of an SVM.
    quantile : float
        The τ of quantile regression: the share of the rows that should lie below the fit.
    intercept : bool
        Whether to fit b. Otherwise it is 0.
    standardize : bool
        Whether penalties and descent act on standardised terms. Weights are still in the units of X.
    targets : {"numbers", "zero-one", "plus-minus", "one-hot"}, optional
        The numbers that the least-squares classifier fits to the classes.
    positive : label, optional
        The positive class, by default the last. Among three or more, it is set against the rest.
    counts : array-like of shape (n,), optional
        How many cases each row stands for. The fit is that of the repeated rows.
    sample_weight : array-like of shape (n,), optional
        The relative precision of each row, as in weighted least squares.
    balance : bool
        Whether to weight the rows so that every class counts alike.
    optimizer : str
        "exact" finds the optimum. Others, such as "gd", "sgd" or "newton", take steps towards it.
    learning_rate : float
        Each step of descent is this times the gradient.
    momentum : float
        The share of its velocity that "momentum" keeps at each step, or the β₁ of "adam".
    epochs : int
        The number of passes over the rows.
    reduction : {"mean", "sum"}
        Whether descent follows the mean or the sum of the losses.
    batch_size : int
        The number of rows in a step of "minibatch".
    seed : int
        Picks the order in which the rows come.
    start : array-like, optional
        The weights and then the intercept that training starts from, by default zero.
    warm : Fit, optional
        An earlier fit. It may save time, and never changes the answer.

    Returns
    -------
    Fit
        Check its `status`: separable classes, for one, have no finite optimum.

    Raises
    ------
    SolverError
        For bad input, and for an option that the model or the optimizer lacks.

    Examples
    --------
    >>> from linviz.solver import fit
    >>> result = fit([1, 2, 3, 4, 5, 6], ["no", "no", "yes", "no", "yes", "yes"])
    >>> result.status, result.classes
    ('ok', ('no', 'yes'))
    >>> result.predict([0, 7]).tolist()
    ['no', 'yes']
    >>> result.predict_proba([3.5]).round(2).tolist()
    [[0.5, 0.5]]
    """
    arguments = dict(locals())
    if not isinstance(warm, Fit | None):
        raise SolverError("warm must be the result of an earlier fit.")
    arguments["warm"] = None if warm is None else warm._fitted
    return Fit(fit_arrays(**arguments))
