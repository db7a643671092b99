"""Builds the Scene that the arguments of `linviz fit` describe."""

from __future__ import annotations

import argparse
import csv
from dataclasses import fields, replace

from linviz.data.column_selection import find_column
from linviz.data.errors import DataError
from linviz.data.reading import ReadOptions, read_table
from linviz.data.reading.options import Table
from linviz.fit_command.arguments import flag, read_options
from linviz.scene.display import MAX_SHOWN_RESAMPLES
from linviz.scene.filters import parse_filter
from linviz.scene.new_scenes import declared_classes, scene_of_table, with_columns
from linviz.scene.project import Project
from linviz.scene.question_edits import (
    check_rows,
    with_formula,
    with_reference,
    with_row_weights,
    with_specification,
)
from linviz.scene.row_weights import KINDS, model_refusal
from linviz.scene.scene import Scene, Split
from linviz.scene.specification import RowWeights, Variable
from linviz.scene.validation import MAX_TEST_SHARE, threshold_in_range
from linviz.solver import MODELS, Settings


def scene_from_arguments(options: argparse.Namespace, project: Project | None) -> Scene:
    """Apply the arguments to the project's scene or, without a project, to the table that they name."""
    given = {f.name: value for f in fields(Settings) if (value := getattr(options, f.name, None)) is not None}
    positive = given.pop("positive", None)
    reading = read_options(options)
    if project is not None:
        if reading != (reading.for_another_table if options.predict else ReadOptions()):
            raise DataError("The options for reading a table do not apply to a project.")
        step = project.steps[0]
        saved = step.attempt or step.scene
        scene = _with_question(saved.with_settings(**given), options).reconciled_with(saved)
    else:
        _check_options(Settings(**given), options)
        table = read_table(options.file, reading)
        scene = _with_question(scene_of_table(table, Settings(**given)), options, table)
    _check_options(scene.settings, options)
    if positive is not None:
        scene = scene.with_settings(positive=_class_named(scene, positive))
    if options.test_share is not None:
        if not 0 <= options.test_share <= MAX_TEST_SHARE:
            raise DataError(f"--test-share must be from 0 to {MAX_TEST_SHARE}.")
        scene = replace(scene, split=Split(options.test_share, scene.split.seed))
    if options.threshold is not None:
        if not threshold_in_range(scene, options.threshold):
            wanted = (
                "a probability between 0 and 1" if scene.model.scale == "probability" else "a finite number"
            )
            raise DataError(
                f"--threshold must be {wanted} for {scene.settings.model}, not {options.threshold}."
            )
        scene = replace(scene, threshold=options.threshold)
    return _with_display(scene, options)


def _with_display(scene: Scene, options: argparse.Namespace) -> Scene:
    """Apply the options for intervals, resamples and folds, which the scene keeps among its Display."""
    if options.level is not None:
        if not 0 < options.level < 1:
            raise DataError(f"--level must be between 0 and 1, such as 0.95, not {options.level:g}.")
        scene = scene.with_display(level=options.level)
    if options.resamples is not None:
        count = min(max(options.resamples, 1), MAX_SHOWN_RESAMPLES)
        scene = scene.with_display(view="resample", resample_source="bootstrap", resample_count=count)
    if options.seed is not None and _resamples(options):
        scene = scene.with_display(resample_seed=options.seed)
    if options.bands is not None:
        confidence, prediction = (options.bands in (kind, "both") for kind in ("confidence", "prediction"))
        scene = scene.with_display(confidence_band=confidence, prediction_band=prediction)
    if options.jitter is not None:
        scene = scene.with_display(jitter=options.jitter)
    if options.folds == "all":
        scene = scene.with_display(validation="leave-one-out")
    elif options.folds is not None:
        seed = scene.display.fold_seed if options.seed is None else options.seed
        scene = scene.with_display(validation="k-fold", folds=options.folds, fold_seed=seed)
    return scene


def _with_question(scene: Scene, options: argparse.Namespace, table: Table | None = None) -> Scene:
    """Apply the options that say what is predicted, from what and on which rows. A project has no `table`."""
    if options.where is not None:  # first, since only the rows that pass give a category its levels
        where = parse_filter(options.where, scene.data) if options.where.strip() else None
        scene = replace(scene, specification=replace(scene.specification, where=where))
    scene = _with_row_weights(scene, options)
    if options.formula is not None:
        if options.features is not None or options.target is not None:
            raise DataError("--formula stands in for --target and --features, so give one or the other.")
        scene = with_formula(scene, options.formula)
        if options.intercept is False:
            scene = scene.with_settings(intercept=False)
    elif table is None:
        scene = _with_project_columns(scene, options)
    else:
        features = _features(scene, options.features)
        declared = declared_classes(table) if scene.model.is_classifier else None
        scene = with_columns(
            scene, features, options.target or (None if declared in (features or ()) else declared)
        )
    check_rows(scene)
    for pair in options.reference or ():
        column, equals, level = pair.partition("=")
        if not equals:
            raise DataError(f"--reference takes COLUMN=LEVEL, not “{pair}”.")
        scene = with_reference(scene, find_column(scene.data, column.strip()), level.strip())
    return scene


def _with_row_weights(scene: Scene, options: argparse.Namespace) -> Scene:
    """Name the column of row weights. The features and the target, whose defaults avoid it, come later."""
    for kind in KINDS:
        if (wish := getattr(options, kind)) is not None:
            weights = RowWeights(kind, find_column(scene.data, wish))
            if refusal := model_refusal(scene.model, kind, weights.column):
                raise DataError(refusal)
            if scene.target is not None and options.target is None and options.formula is None:
                return with_row_weights(scene, weights)
            asked = replace(scene.specification, outcome=None, row_weights=weights)
            return replace(scene, specification=asked)
    return scene


def _features(scene: Scene, listed: str | None) -> list[str] | None:
    if listed is None:
        return None
    names = [listed] if listed in scene.data.names else next(csv.reader([" ".join(listed.splitlines())]), [])
    if not names:
        raise DataError("--features names no column.")
    return [find_column(scene.data, name) for name in names]


def _with_project_columns(scene: Scene, options: argparse.Namespace) -> Scene:
    """Apply --features and --target. The side of the project's formula that neither names stays as it is."""
    saved, features = scene.specification, _features(scene, options.features)
    if options.target is not None:
        outcome = Variable(find_column(scene.data, options.target))
    elif saved.outcome is not None and saved.outcome.column not in (features or ()):
        outcome = saved.outcome
    else:
        return with_columns(scene, features or scene.features)
    if features is None and (kept := saved.without_feature(outcome.column)).terms:
        return with_specification(scene, replace(kept, outcome=outcome))
    scene = with_columns(scene, features, outcome.column)
    return with_specification(scene, replace(scene.specification, outcome=outcome))


def _resamples(options: argparse.Namespace) -> bool:
    return options.resamples is not None or options.view == "resample"


def _check_options(settings: Settings, options: argparse.Namespace) -> None:
    model = MODELS[settings.model]
    allowed = {"model", *model.options_in_use(settings), *(["threshold"] if model.is_classifier else [])}
    if _resamples(options) or options.folds is not None:
        allowed.add("seed")
    for name in ("threshold", *(field.name for field in fields(Settings))):
        if name not in allowed and getattr(options, name, None) is not None:
            lacking = (
                f"--optimizer {settings.optimizer}" if name in model.options else f"--model {model.name}"
            )
            raise DataError(f"{flag(name)} does not apply to {lacking}.")


def _class_named(scene: Scene, wish: str) -> str:
    present = [name for name, count in zip(scene.classes, scene.class_counts, strict=True) if count]
    name = (
        wish
        if wish in present
        else scene.class_column and scene.data[scene.class_column].label_like(wish.strip())
    )
    if name is None or name not in present:
        raise DataError(f"There is no class “{wish}”. The classes are {', '.join(present)}.")
    return name
