"""The notes that say which columns `linviz fit` picked by itself, and what else it could have picked."""

from __future__ import annotations

import argparse

from linviz.data.column_selection import possible_features
from linviz.data.outcomes import holds_classes, rank_outcomes
from linviz.scene.scene import Scene
from linviz.scene.specification import MAX_LEVELS
from linviz.wording import listed, quoted


def guess_notes(scene: Scene, options: argparse.Namespace) -> list[str]:
    """Return a note for the target and one for the features, where the arguments left them to the default."""
    if options.formula is not None or scene.target is None:
        return []
    notes, weights = [], scene.specification.row_weights
    taken = {
        scene.target,
        *([weights.column] if weights else []),
        *(scene.features if options.features else ()),
    }
    if options.target is None:
        data, classifies = scene.data, scene.model.is_classifier and not scene.specification.trials
        ranked = [name for name in rank_outcomes(data) if name == scene.target or name not in taken]
        others = [
            name
            for name in ranked
            if name not in taken and (holds_classes(data[name]) if classifies else data[name].is_numeric)
        ]
        guess = f"No --target was given, so {quoted(scene.target)} is predicted."
        notes.append(f"{guess} It could also be {listed(others)}." if others else guess)
        if classifies and ranked and not holds_classes(data[ranked[0]]) and ranked[0] != scene.target:
            notes.append(
                f"To predict the numbers in {quoted(ranked[0])}, give it as --target with --model regression."
            )
    if options.features is None:
        taken.update(scene.features)
        others = [name for name in possible_features(scene.data, MAX_LEVELS) if name not in taken]
        guess = f"No --features were given, so the fit uses {listed(scene.features)}."
        notes.append(f"{guess} It could also use {listed(others)}." if others else guess)
    return notes
