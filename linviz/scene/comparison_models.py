"""The models that can be drawn beside the primary one."""

from dataclasses import dataclass, replace

from linviz.scene.scene import Scene
from linviz.solver import MODELS, Settings


@dataclass(frozen=True)
class ComparisonModel:
    """A model that can be drawn beside the primary one: its title and its settings."""

    title: str
    settings: Settings

    def beside(self, primary: Settings) -> Settings:
        """Return its own default settings, with the primary model's terms and positive class."""
        return replace(self.settings, degree=primary.degree, positive=primary.positive)


COMPARISON_MODELS = {
    name: ComparisonModel(model.title, Settings(model=name)) for name, model in MODELS.items()
} | {"scikit-learn": ComparisonModel("LogisticRegression() defaults", Settings(model="logistic", l2=1.0))}


def comparison_models_for(scene: Scene) -> dict[str, ComparisonModel]:
    """Return the models that answer the same question as the scene's model."""
    return {
        key: candidate
        for key, candidate in COMPARISON_MODELS.items()
        if MODELS[candidate.settings.model].is_classifier == scene.model.is_classifier
    }
