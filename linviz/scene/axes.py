"""Which of a model's variables the plane draws."""

from dataclasses import dataclass

from linviz.scene.specification import Specification, Variable


@dataclass(frozen=True)
class Axes:
    """The variables along the plane's two axes. Every other feature is held at one value."""

    x: Variable
    y: Variable | None  # a second feature, a regression's outcome, or None for the classes' heights

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.x.column,) if self.y is None else (self.x.column, self.y.column)


def feature_axes(
    specification: Specification, chosen: tuple[Variable, ...], most: int
) -> tuple[Variable, ...]:
    """The one or two features to draw: those that were `chosen`, while the model has them all.

    Otherwise they are the first numeric features or, where there is none, the first category.
    """
    variables = specification.variables
    if chosen and all(variable.base in variables for variable in chosen):
        return chosen[:most]
    numeric: dict[str, Variable] = {}
    for variable in variables:
        if not variable.categorical and len(numeric) < most:
            numeric.setdefault(variable.column, variable)
    return tuple(numeric.values()) or variables[:1]
