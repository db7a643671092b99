"""The linked views. Each has a module of the same name in `analysis.views`, `plots.views` and `gui.views`."""

from dataclasses import dataclass

from linviz.scene.display import ViewName


@dataclass(frozen=True)
class ViewInfo:
    """A view's title, the name of its modules, and its tooltip."""

    title: str
    module: str  # imported when the view is first shown
    tip: str
    regression_title: str = ""  # where a regression makes it another kind of plot

    def title_for(self, is_classifier: bool) -> str:
        """Return the title that fits a classifier, or a regression."""
        return self.title if is_classifier else self.regression_title or self.title


VIEWS: dict[ViewName, ViewInfo] = {
    "scores": ViewInfo(
        "Scores", "scores", "Each point's score or, in a regression, its residual.", "Residuals"
    ),
    "roc": ViewInfo("ROC", "roc", "The true and false positive rates at every threshold."),
    "weights": ViewInfo("Weights", "weights", "Contours of the loss over two of the parameters."),
    "3d": ViewInfo("3D", "surface", "The fitted surface over the points, cut by the threshold."),
    "maths": ViewInfo("Maths", "maths", "The derivation, with these points' own numbers."),
    "training": ViewInfo("Training", "training", "Replay the training step by step."),
    "compare": ViewInfo("Compare", "compare", "The errors of all the lines on the plane."),
    "test": ViewInfo("Test set", "holdout", "Hold points out, and see how the model does on them."),
}
