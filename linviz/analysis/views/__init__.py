"""The linked views. Each has a module of the same name in `analysis.views`, `plots.views` and `gui.views`."""

from collections.abc import Callable
from dataclasses import dataclass

from linviz.scene.display import ViewName
from linviz.scene.scene import Scene


@dataclass(frozen=True)
class ViewInfo:
    """A view's title, the name of its modules, its tooltip, and when it has a tab."""

    title: str
    module: str  # imported when the view is first shown
    tip: str
    regression_title: str = ""  # where a regression makes it another kind of plot
    applies: Callable[[Scene], bool] = lambda scene: True  # asked at every move of a drag
    shortcut: str | None = None

    def title_for(self, is_classifier: bool) -> str:
        """Return the title that fits a classifier, or a regression."""
        return self.title if is_classifier else self.regression_title or self.title


def has_sheet(scene: Scene) -> bool:
    """Return whether the model has two numeric features for a surface to lie over."""
    return len({v.column for v in scene.specification.variables if not v.categorical}) >= 2


def has_penalty(scene: Scene) -> bool:
    """Return whether the model can take the lasso and the ridge penalty."""
    return "l1" in scene.model.options


# In the order of their tabs, the most useful first.
VIEWS: dict[ViewName, ViewInfo] = {
    "scores": ViewInfo(
        "Scores",
        "scores",
        "Each point's score or, in a regression, its residual.",
        regression_title="Residuals",
        shortcut="Ctrl+1",
    ),
    "roc": ViewInfo(
        "ROC",
        "roc",
        "The true and false positive rates at every threshold.",
        applies=lambda scene: scene.model.is_classifier,
        shortcut="Ctrl+2",
    ),
    "effects": ViewInfo(
        "Effects",
        "effects",
        "The prediction along each feature, and at values that you type.",
        shortcut="Ctrl+9",
    ),
    "resample": ViewInfo("Resample", "resample", "Refit to many samples, to see how sure the line is."),
    "weights": ViewInfo(
        "Weights", "weights", "Contours of the loss over two of the parameters.", shortcut="Ctrl+3"
    ),
    "path": ViewInfo("Path", "path", "Every weight against the penalty's λ.", applies=has_penalty),
    "maths": ViewInfo("Maths", "maths", "The derivation, with these points' own numbers.", shortcut="Ctrl+5"),
    "3d": ViewInfo(
        "3D",
        "surface",
        "The fitted surface over the points, cut by the threshold.",
        applies=has_sheet,
        shortcut="Ctrl+4",
    ),
    "training": ViewInfo(
        "Training",
        "training",
        "Replay the training step by step.",
        applies=lambda scene: "epochs" in scene.model.options,
        shortcut="Ctrl+6",
    ),
    "compare": ViewInfo("Compare", "compare", "The errors of all the lines on the plane.", shortcut="Ctrl+7"),
    "test": ViewInfo(
        "Test set", "holdout", "Hold points out, and see how the model does on them.", shortcut="Ctrl+8"
    ),
}


def views_with_tabs(scene: Scene) -> tuple[ViewName, ...]:
    """Return the views that apply to a scene, and the one on show even if it does not."""
    return tuple(name for name, view in VIEWS.items() if name == scene.display.view or view.applies(scene))
