"""The models that can be drawn beside the primary one."""

from dataclasses import dataclass, replace

from linviz.scene.scene import Scene
from linviz.solver import MODELS, Settings


@dataclass(frozen=True)
class Rival:
    title: str
    settings: Settings

    def beside(self, primary: Settings) -> Settings:
        """Its own defaults, on the primary model's terms and positive class."""
        return replace(self.settings, degree=primary.degree, positive=primary.positive)


RIVALS = {name: Rival(model.title, Settings(model=name)) for name, model in MODELS.items()} | {
    "scikit-learn": Rival("LogisticRegression() defaults", Settings(model="logistic", l2=1.0))
}


def rivals_for(scene: Scene) -> dict[str, Rival]:
    """Those that answer the same question as the scene's model."""
    return {
        key: rival
        for key, rival in RIVALS.items()
        if MODELS[rival.settings.model].classifies == scene.model.classifies
    }
