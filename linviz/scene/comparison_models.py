"""The models that can be drawn beside the primary one."""

from dataclasses import dataclass, replace

from linviz.scene.scene import Scene
from linviz.solver import MODELS, Settings


@dataclass(frozen=True)
class ComparisonModel:
    """A model that can be drawn beside the primary one: its title and its settings."""

    title: str
    settings: Settings
    shared: frozenset[str] = frozenset()  # options taken from the scene, unless its own model reads them

    def beside(self, primary: Settings) -> Settings:
        """Return its own default settings, with the primary model's terms and positive class."""
        shared = {name: getattr(primary, name) for name in self.shared - MODELS[primary.model].options}
        return replace(self.settings, degree=primary.degree, positive=primary.positive, **shared)

    def title_beside(self, primary: Settings) -> str:
        """Return the title, with the τ of a quantile line, or what sets it apart from the primary model."""
        if "quantile" in self.shared:
            return f"{self.title}, τ = {self.beside(primary).quantile:g}"
        if self.title != MODELS[primary.model].title:
            return self.title
        is_penalised = any(getattr(primary, name) for name in MODELS[primary.model].options & {"l1", "l2"})
        return f"{self.title}, no penalty" if is_penalised else f"{self.title}, default settings"


COMPARISON_MODELS = {
    name: ComparisonModel(model.title, Settings(model=name), model.options & {"quantile"})
    for name, model in MODELS.items()
} | {"scikit-learn": ComparisonModel("LogisticRegression() defaults", Settings(model="logistic", l2=1.0))}


def comparison_models_for(scene: Scene) -> dict[str, ComparisonModel]:
    """Return the models that answer the same question as the scene's model."""
    return {
        key: candidate
        for key, candidate in COMPARISON_MODELS.items()
        if MODELS[candidate.settings.model].is_classifier == scene.model.is_classifier
    }


def shared_options(scene: Scene) -> set[str]:
    """Return the scene's options that are read by a model beside the primary one."""
    candidates = comparison_models_for(scene) if scene.compare else {}
    return {name for key in scene.compare if key in candidates for name in candidates[key].shared}
