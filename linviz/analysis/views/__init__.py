"""The linked views. Each has a module of the same name in `analysis.views`, `plots.views` and `gui.views`."""

from dataclasses import dataclass

from linviz.scene.display import ViewName


@dataclass(frozen=True)
class ViewRow:
    title: str
    module: str  # imported when the view is first shown
    tip: str


VIEWS: dict[ViewName, ViewRow] = {
    "scores": ViewRow("Scores", "scores", "The points laid along the model's score."),
    "roc": ViewRow("ROC", "roc", "What every threshold would catch, and at what price."),
    "weights": ViewRow("Weights", "weights", "The loss as a map over two of the parameters."),
    "3d": ViewRow("3D", "surface", "The fitted sheet over the points, cut by the threshold."),
    "maths": ViewRow("Maths", "maths", "The derivation, with these points' own numbers."),
    "training": ViewRow("Training", "training", "Replay the training step by step."),
    "compare": ViewRow("Compare", "compare", "The scores of all the lines on the plane."),
    "test": ViewRow("Test set", "holdout", "Hold points out, and see how the model does on them."),
}
