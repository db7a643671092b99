"""Everything that decides a fit, apart from the data."""

from dataclasses import dataclass, fields, replace

from linviz.solver.errors import SolverError
from linviz.solver.options import OPTIONS, Optimizer, Reduction, Targets

MAX_CLASSES = 10

_MAX_START = 1e100


@dataclass(frozen=True)
class Settings:
    """A model and its options, which `OPTIONS` describes. `Model.options` says which ones a model reads."""

    model: str = "logistic"
    degree: int = 1
    l1: float = 0.0
    l2: float = 0.0
    cost: float = 1.0
    quantile: float = 0.5
    intercept: bool = True
    standardize: bool = False
    targets: Targets | None = None
    positive: str | None = None
    balance: bool = False
    optimizer: Optimizer = "exact"
    learning_rate: float = 0.1
    momentum: float = 0.9
    epochs: int = 1000
    reduction: Reduction = "mean"
    batch_size: int = 8
    seed: int = 0
    start: tuple[float, ...] | None = None  # the weights, then the intercept, in the user's units

    @property
    def changed(self) -> list[str]:
        """The options that differ from their defaults."""
        values = vars(self)
        return [name for name, default in DEFAULTS.items() if values[name] != default]

    def batch_of(self, count: int) -> int:
        """How many of `count` points one step of descent looks at."""
        return min({"sgd": 1, "minibatch": self.batch_size}.get(self.optimizer, count), count)

    def for_share(self, share: float) -> "Settings":
        """Rescale the penalties for a fit to a share of the rows, whose summed loss is that much smaller."""
        scaled = {
            name: getattr(self, name) * share**option.share_power
            for name, option in OPTIONS.items()
            if option.share_power
        }
        return replace(self, **scaled)

    def __post_init__(self) -> None:
        values = vars(self)
        for name, option in OPTIONS.items():
            if values[name] is not DEFAULTS[name]:
                option.check(values[name])
        if self.start is not None and not all(abs(number) <= _MAX_START for number in self.start):
            raise SolverError(f"The starting weights must be numbers within ±{_MAX_START:g}.")


DEFAULTS = {field.name: field.default for field in fields(Settings) if field.name != "model"}
