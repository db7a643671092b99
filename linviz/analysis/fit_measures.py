"""What a task can read from the line on show: its metrics, its weights and its training run."""

from __future__ import annotations

from linviz.analysis.comparison import has_bayes_line
from linviz.analysis.metrics import Metrics
from linviz.analysis.predictions import predict
from linviz.analysis.result import Result
from linviz.analysis.slices import LinearPredictor, held_point
from linviz.analysis.true_error import departures_from_bayes
from linviz.arrays import Floats, Ints
from linviz.solver import FittedModel, Settings, solve, training_losses

_MAX_SEPARATED_CELLS = 20_000  # points × features; a task is checked after every edit


def train_metrics(result: Result) -> Metrics | None:
    return result.train


def held_out_metrics(result: Result) -> Metrics | None:
    return result.evaluation.test if result.evaluation else None


def my_line_result(result: Result) -> Result | None:
    return result if result.is_manual else None


def metrics_after_training(result: Result) -> Metrics | None:
    return None if result.path is None or result.is_manual else result.train


def confusion_matrix(result: Result) -> Ints | None:
    """Return the training rows' confusion matrix, if it is 2 by 2."""
    confusion = result.train.confusion if result.train else None
    return confusion if confusion is not None and len(confusion) == 2 else None


def linear_weights(result: Result) -> Floats | None:
    """The weights of a single straight line."""
    fit = result.shown
    return fit.weights if fit is not None and fit.is_linear and not fit.per_class else None


def single_score_fit(result: Result) -> FittedModel | None:
    return None if result.shown is None or result.shown.per_class else result.shown


def cost_of_mistakes(result: Result) -> float | None:
    """Count the false positives once, and the false negatives at the cost of a miss."""
    cells = confusion_matrix(result)
    return None if cells is None else float(cells[0, 1] + result.scene.display.miss_cost * cells[1, 0])


def youden_index(cells: Ints) -> float:
    """Return the recall less the false positive rate."""
    false_positives, recall = cells[:, 1] / cells.sum(axis=1)
    return float(recall - false_positives)


def slope(result: Result) -> float | None:
    """Return the slope of a regression line, or of a boundary between two features."""
    weights, is_classifier = linear_weights(result), result.scene.model.is_classifier
    if weights is None or len(weights) != 1 + is_classifier:
        return None
    return float(-weights[0] / weights[1] if is_classifier else weights[0])


def crossing(result: Result) -> float | None:
    """Return the value of the only feature at which the predicted class changes."""
    weights, fit = linear_weights(result), result.shown
    if weights is None or fit is None or len(weights) != 1 or not fit.has_boundary:
        return None
    return float((result.cutoff - fit.intercept) / weights[0])


def held_prediction(result: Result) -> float | None:
    if result.shown is None or result.shown.per_class:
        return None
    return float(predict(result, held_point(result), intervals=False).values[0])


def signed_distances(result: Result) -> Floats | None:
    distances = result.signed_distances
    return None if distances is None else distances[result.rows.in_training]


def residual_sum(result: Result) -> float | None:
    """Return the absolute value of the sum of a regression's training residuals."""
    if result.evaluation is None or result.scene.model.is_classifier:
        return None
    scored = result.evaluation.scored
    return abs(result.rows.training_sum(scored.scores - scored.y))


def loss_growth(result: Result) -> float | None:
    """Return the loss at the end of training over that at its start."""
    if result.fit is None or result.path is None:
        return None
    first, last = training_losses(result.fit, result.rows.train, [0, -1])
    return float(last / first)


def steps_to_converge(result: Result) -> float | None:
    return result.path.total_steps if result.path is not None and result.status == "ok" else None


def support_vector_count(result: Result) -> float | None:
    rows = result.shown.support_vectors if result.shown else None
    return None if rows is None else result.rows.train.take(rows).n_cases


def is_separable(result: Result) -> float | None:
    """Return 1 if a straight boundary can leave no point strictly on the wrong side, and else 0."""
    points = result.rows.train
    if len(points.classes) != 2 or points.X.size > _MAX_SEPARATED_CELLS:
        return None
    return float(solve(points, Settings(model="logistic")).status == "separable")


def bayes_gap(result: Result) -> float | None:
    """Return the share of new points on which the line on show and the Bayes rule disagree."""
    scene, fit = result.scene, result.shown
    if fit is None or not has_bayes_line(scene):
        return None
    predictor = LinearPredictor.of(fit, result.rows.feature_map)
    departs = departures_from_bayes(scene, predictor, result.cutoff, fit.output_classes[1])
    return None if departs is None else float(departs.mean())
