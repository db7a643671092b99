"""Conversion between a Scene and its stored form.

Every field is named on both sides, so renaming one in the code leaves the format as it is.
"""

from linviz.data.dataset import Dataset
from linviz.data.generators import GeneratorSettings
from linviz.scene.display import ClassStyle, Display, Limits
from linviz.scene.scene import ManualLine, PinnedLine, Scene, Split
from linviz.scene.storage.schema import (
    StoredDisplay,
    StoredLimits,
    StoredLine,
    StoredLook,
    StoredPin,
    StoredRecipe,
    StoredScene,
    StoredSettings,
    StoredSplit,
)
from linviz.scene.storage.specifications import (
    restore_specification,
    restore_variable,
    store_specification,
    store_variable,
)
from linviz.solver import Settings


def store_scene(scene: Scene, table_position: int) -> StoredScene:
    """Convert a scene, whose table is stored apart at `table_position`."""
    line, recipe = scene.my_line, scene.generator_settings
    return StoredScene(
        data=table_position,
        specification=store_specification(scene.specification),
        settings=_store_settings(scene.settings),
        threshold=scene.threshold,
        split=StoredSplit(share=scene.split.share, seed=scene.split.seed),
        compare=scene.compare,
        my_line=None
        if line is None
        else StoredLine(weights=line.weights, intercept=line.intercept, reveal=line.reveal),
        pins=tuple(_store_pin(pin) for pin in scene.pins),
        looks=tuple(
            StoredLook(name=look.name, colour=look.colour, shape=look.shape) for look in scene.custom_styles
        ),
        display=_store_display(scene.display),
        locked=scene.locked,
        recipe=None if recipe is None else StoredRecipe(name=recipe.name, values=recipe.values),
        notes=scene.notes,
    )


def restore_scene(stored: StoredScene, data: Dataset) -> Scene:
    """Rebuild a scene around its table."""
    line, recipe = stored.my_line, stored.recipe
    return Scene(
        data=data,
        specification=restore_specification(stored.specification, data),
        settings=_restore_settings(stored.settings),
        threshold=stored.threshold,
        split=Split(share=stored.split.share, seed=stored.split.seed),
        compare=stored.compare,
        my_line=None
        if line is None
        else ManualLine(weights=line.weights, intercept=line.intercept, reveal=line.reveal),
        pins=tuple(_restore_pin(pin) for pin in stored.pins),
        custom_styles=tuple(
            ClassStyle(name=look.name, colour=look.colour, shape=look.shape) for look in stored.looks
        ),
        display=_restore_display(stored.display),
        locked=stored.locked,
        generator_settings=None
        if recipe is None
        else GeneratorSettings(name=recipe.name, values=recipe.values),
        notes=stored.notes,
    )


def _store_settings(settings: Settings) -> StoredSettings:
    return StoredSettings(
        model=settings.model,
        degree=settings.degree,
        l1=settings.l1,
        l2=settings.l2,
        cost=settings.cost,
        quantile=settings.quantile,
        intercept=settings.intercept,
        standardize=settings.standardize,
        targets=settings.targets,
        positive=settings.positive,
        balance=settings.balance,
        optimizer=settings.optimizer,
        learning_rate=settings.learning_rate,
        momentum=settings.momentum,
        epochs=settings.epochs,
        reduction=settings.reduction,
        batch_size=settings.batch_size,
        seed=settings.seed,
        start=settings.start,
    )


def _restore_settings(stored: StoredSettings) -> Settings:
    return Settings(
        model=stored.model,
        degree=stored.degree,
        l1=stored.l1,
        l2=stored.l2,
        cost=stored.cost,
        quantile=stored.quantile,
        intercept=stored.intercept,
        standardize=stored.standardize,
        targets=stored.targets,
        positive=stored.positive,
        balance=stored.balance,
        optimizer=stored.optimizer,
        learning_rate=stored.learning_rate,
        momentum=stored.momentum,
        epochs=stored.epochs,
        reduction=stored.reduction,
        batch_size=stored.batch_size,
        seed=stored.seed,
        start=stored.start,
    )


def _store_display(display: Display) -> StoredDisplay:
    return StoredDisplay(
        limits=None if display.limits is None else StoredLimits(x=display.limits.x, y=display.limits.y),
        axes=tuple(map(store_variable, display.axes)),
        axis_labels=display.axis_labels,
        colour_by=display.colour_by,
        held=display.held,
        adjusted=display.adjusted,
        jitter=display.jitter,
        line=display.line,
        shading=display.shading,
        mistakes=display.mistakes,
        by_prediction=display.by_prediction,
        distances=display.distances,
        weight_vector=display.weight_vector,
        residuals=display.residuals,
        squares=display.squares,
        confidence_band=display.confidence_band,
        prediction_band=display.prediction_band,
        bayes=display.bayes,
        table=display.table,
        view=display.view,
        large=display.large,
        scores_mode=display.scores_mode,
        residuals_by=display.residuals_by,
        residual_column=display.residual_column,
        roc_mode=display.roc_mode,
        level=display.level,
        weights_as=display.weights_as,
        miss_cost=display.miss_cost,
        weight_axes=display.weight_axes,
        equal_scales=display.equal_scales,
        penalty_apart=display.penalty_apart,
        path_penalty=display.path_penalty,
        effects_feature=display.effects_feature,
        turn=display.turn,
        sweep=display.sweep,
        resample_source=display.resample_source,
        resample_count=display.resample_count,
        resample_seed=display.resample_seed,
        resample_statistic=display.resample_statistic,
        resample_index=display.resample_index,
        resample_chart=display.resample_chart,
        validation=display.validation,
        folds=display.folds,
        fold_seed=display.fold_seed,
    )


def _restore_display(stored: StoredDisplay) -> Display:
    return Display(
        limits=None if stored.limits is None else Limits(x=stored.limits.x, y=stored.limits.y),
        axes=tuple(map(restore_variable, stored.axes)),
        axis_labels=stored.axis_labels,
        colour_by=stored.colour_by,
        held=stored.held,
        adjusted=stored.adjusted,
        jitter=stored.jitter,
        line=stored.line,
        shading=stored.shading,
        mistakes=stored.mistakes,
        by_prediction=stored.by_prediction,
        distances=stored.distances,
        weight_vector=stored.weight_vector,
        residuals=stored.residuals,
        squares=stored.squares,
        confidence_band=stored.confidence_band,
        prediction_band=stored.prediction_band,
        bayes=stored.bayes,
        table=stored.table,
        view=stored.view,
        large=stored.large,
        scores_mode=stored.scores_mode,
        residuals_by=stored.residuals_by,
        residual_column=stored.residual_column,
        roc_mode=stored.roc_mode,
        level=stored.level,
        weights_as=stored.weights_as,
        miss_cost=stored.miss_cost,
        weight_axes=stored.weight_axes,
        equal_scales=stored.equal_scales,
        penalty_apart=stored.penalty_apart,
        path_penalty=stored.path_penalty,
        effects_feature=stored.effects_feature,
        turn=stored.turn,
        sweep=stored.sweep,
        resample_source=stored.resample_source,
        resample_count=stored.resample_count,
        resample_seed=stored.resample_seed,
        resample_statistic=stored.resample_statistic,
        resample_index=stored.resample_index,
        resample_chart=stored.resample_chart,
        validation=stored.validation,
        folds=stored.folds,
        fold_seed=stored.fold_seed,
    )


def _store_pin(pin: PinnedLine) -> StoredPin:
    return StoredPin(
        title=pin.title,
        centres=pin.centres,
        scales=pin.scales,
        powers=pin.powers,
        weights=pin.weights,
        outcomes=pin.output_classes,
        cut=pin.cutoff,
        variables=tuple(map(store_variable, pin.variables)),
        levels=pin.levels,
    )


def _restore_pin(stored: StoredPin) -> PinnedLine:
    return PinnedLine(
        title=stored.title,
        centres=stored.centres,
        scales=stored.scales,
        powers=stored.powers,
        weights=stored.weights,
        output_classes=stored.outcomes,
        cutoff=stored.cut,
        variables=tuple(map(restore_variable, stored.variables)),
        levels=stored.levels,
    )
