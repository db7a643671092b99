"""Seeded tables, and scenes made of them."""

import numpy as np

from linviz.analysis.result import analyse
from linviz.data.dataset import Column, Dataset
from linviz.scene.scene import Scene
from linviz.scene.specification import Specification
from linviz.solver import MODELS, Settings


def clouds(classes=2, features=2, apart=1.5, count=45, seed=0):
    random = np.random.default_rng(seed)
    y = np.arange(count) % classes
    centres = apart * np.cos(
        np.outer(np.arange(classes) * 2.1, 1 + np.arange(features)) + np.arange(features)
    )
    return np.round(3 + centres[y] / 2 + random.normal(size=(count, features)), 6), y


def _changed(points, change):
    return change(points[0]), points[1]


def _wave(x):
    unit = (x - x.min()) / np.ptp(x)
    return x[:, None], np.round(np.sin(4 * unit) + np.random.default_rng(1).normal(0, 0.1, len(x)), 4)


TABLES = {
    "overlap": clouds(),
    "apart": clouds(apart=12),
    "three": clouds(3, apart=2),
    "three apart": clouds(3, apart=14),
    "one feature": clouds(features=1),
    "three on a line": clouds(3, 1, apart=3),
    "wide": clouds(features=4, apart=0.8),
    "three wide": clouds(3, 4, apart=1, count=90),
    "years and incomes": _changed(clouds(count=80), lambda X: X * [8, 15_000] + [1980, 20_000]),
    "collinear": _changed(clouds(), lambda X: np.column_stack([X[:, 0], 2 * X[:, 0] + 1])),
    "constant": _changed(clouds(), lambda X: np.column_stack([X[:, 0], np.full(len(X), 0.1)])),
    "xor": (np.array([[0.0, 0], [1, 1], [0, 1], [1, 0]]), np.array([0, 0, 1, 1])),
    "ties": (np.array([[1.0], [2], [3], [3], [4], [6]]), np.array([0, 0, 0, 1, 1, 1])),
    "on the line": (np.array([[0, 0.6], [0.4, 0.2], [0.6, 0.6], [0.9, 0.3]]), np.array([1, 0, 0, 0])),
    "three points": (np.array([[1.0, 2], [3, 1], [4, 5]]), np.array([0, 1, 1])),
    "two values": (np.array([[0.0], [0], [0], [0], [1], [1], [1]]), np.array([0, 0, 0, 1, 0, 1, 1])),
    "wave": _wave(np.linspace(0, 10, 30)),
    "yearly": _wave(np.arange(1990.0, 2025)),
}


def scene_of(table, model="logistic", features=None, classes="ABCDEFGHIJ", target="class", **settings):
    X, y = TABLES[table] if isinstance(table, str) else table
    names = features or [f"x{i + 1}" for i in range(X.shape[1])]
    columns = [Column.of_numbers(name, column) for name, column in zip(names, X.T, strict=True)]
    if not MODELS[model].is_classifier:
        columns.append(Column.of_numbers(target, y))
    else:
        columns.append(Column.of_codes(target, y, classes[: y.max() + 1]))
    return Scene(Dataset.of(columns), Specification.of_columns(target, names), Settings(model, **settings))


def result_of(table, model="logistic", **settings):
    return analyse(scene_of(table, model, **settings))
