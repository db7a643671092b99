"""The Python interface to the bootstrap."""

from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from linviz.arrays import Floats
from linviz.progress import ProgressCallback, ignore_progress
from linviz.solver.errors import SolverError
from linviz.solver.fitting import solve
from linviz.solver.from_arrays import prepare
from linviz.solver.resampling import refit
from linviz.solver.samples import bootstrap_sampler


def bootstrap(
    X: ArrayLike,
    y: ArrayLike,
    model: str = "logistic",
    resamples: int = 1000,
    seed: int = 0,
    *,
    on_progress: ProgressCallback = ignore_progress,
    **options: Any,
) -> Floats:
    """Fit a model again and again, each time to rows that are drawn with replacement.

    Parameters
    ----------
    X, y, model, **options
        As for `fit`. With `counts`, cases are drawn and not rows. A `sample_weight` stays with its row.
    resamples : int
        How many resamples to draw.
    seed : int
        Picks the draws, and also the order of the rows where training has one.
    on_progress : callable, optional
        Called often with the fraction done. It can cancel by raising.

    Returns
    -------
    ndarray of shape (resamples, p + 1), or (resamples, K, p + 1) with a score for each class
        Each resample's weights and then its intercept. They are NaN if it lost a class or had no optimum.

    Raises
    ------
    SolverError
        For bad input, and for too little data to fit.

    Examples
    --------
    >>> from linviz.solver import bootstrap
    >>> x = range(20)
    >>> rows = bootstrap(x, [2 * value + value % 3 for value in x], model="regression")
    >>> rows.shape, rows[:, 0].mean().round(1).item()
    ((1000, 2), 2.0)
    """
    problem, settings = prepare(X, y, model, **options)
    settings = replace(settings, seed=seed)
    fit = solve(problem, settings, on_progress=lambda _: on_progress(0.0))
    if not fit.is_fitted:
        raise SolverError(fit.message)
    return refit(fit, problem, bootstrap_sampler(problem, seed), resamples, on_progress).parameters
