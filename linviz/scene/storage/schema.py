"""The current version of the project file, as types. docs/file-format.md describes each field.

Every name, choice and default here is part of the format, so this module imports nothing from linviz.
A new field needs a default under which older files mean what they did. Any other change needs a migration.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

FORMAT = "linviz"
VERSION = 2

StoredArray = str | list[int | float | None]  # a string is base64
Tolerance = Annotated[float, Meta(ge=0)]


class StoredConventions(Struct, frozen=True, kw_only=True, omit_defaults=True):
    decimal: Literal[".", ","] | None = None
    separator: str | None = None
    dates: Literal["dmy", "mdy", "ymd"] | None = None
    last_year: Annotated[int, Meta(ge=100, le=9999)] | None = None
    durations: Literal["h:mm", "m:ss"] | None = None
    unit: str | None = None
    gap_codes: tuple[float, ...] = ()
    missing: tuple[str, ...] = ()
    chosen_kind: Literal["number", "category", "date", "duration"] | None = None
    kept: bool = False


class StoredColumn(Struct, frozen=True, kw_only=True):
    name: str
    values: StoredArray
    labels: tuple[str, ...] | None = None
    names_rows: bool = False
    notes: tuple[str, ...] = ()
    kind: Literal["number", "category", "date", "duration"] = "number"
    ambiguity: str = ""
    spellings: tuple[str, ...] = ()
    conventions: StoredConventions = StoredConventions()


class StoredTable(Struct, frozen=True, kw_only=True):
    columns: tuple[StoredColumn, ...]
    ids: StoredArray | None = None  # None: 0, 1, 2, ...
    origins: StoredArray | None = None  # None: every row is as it was read
    exclusions: StoredArray | None = None  # None: no row is excluded
    deleted: int = 0


class StoredVariable(Struct, frozen=True, kw_only=True, omit_defaults=True):
    column: str
    transform: Literal["log", "log10", "sqrt", "inverse"] | None = None
    power: int = 1
    categorical: bool = False


class StoredRowWeights(Struct, frozen=True, kw_only=True):
    kind: Literal["counts", "weights", "trials"]
    column: str


class StoredSpecification(Struct, frozen=True, kw_only=True):
    outcome: StoredVariable | None = None
    terms: tuple[tuple[StoredVariable, ...], ...]
    references: tuple[tuple[str, str], ...] = ()
    where: str | None = None
    row_weights: StoredRowWeights | None = None


class StoredSettings(Struct, frozen=True, kw_only=True):
    model: str = "logistic"
    degree: int = 1
    l1: float = 0.0
    l2: float = 0.0
    cost: float = 1.0
    quantile: float = 0.5
    intercept: bool = True
    standardize: bool = False
    targets: Literal["numbers", "zero-one", "plus-minus", "one-hot"] | None = None
    positive: str | None = None
    balance: bool = False
    optimizer: Literal["exact", "gd", "minibatch", "sgd", "momentum", "adam", "newton"] = "exact"
    learning_rate: float = 0.1
    momentum: float = 0.9
    epochs: int = 1000
    reduction: Literal["mean", "sum"] = "mean"
    batch_size: int = 8
    seed: int = 0
    start: tuple[float, ...] | None = None


class StoredSplit(Struct, frozen=True, kw_only=True):
    share: float = 0.0
    seed: int = 0


class StoredLine(Struct, frozen=True, kw_only=True):
    weights: tuple[float, ...]
    intercept: float
    reveal: bool = False


class StoredPin(Struct, frozen=True, kw_only=True):
    title: str
    centres: tuple[float, ...]
    scales: tuple[float, ...]
    powers: tuple[tuple[int, ...], ...]
    weights: tuple[tuple[float, ...], ...]
    outcomes: tuple[str, ...] = ()
    cut: float = 0.0
    variables: tuple[StoredVariable, ...] = ()
    levels: tuple[tuple[str, ...], ...] = ()


class StoredLook(Struct, frozen=True, kw_only=True):
    name: str
    colour: str
    shape: str


class StoredLimits(Struct, frozen=True, kw_only=True):
    x: tuple[float, float]
    y: tuple[float, float]


class StoredDisplay(Struct, frozen=True, kw_only=True):
    limits: StoredLimits | None = None
    axes: tuple[StoredVariable, ...] = ()
    axis_labels: tuple[tuple[str, str], ...] = ()
    colour_by: str | None = None
    held: tuple[tuple[str, float | str], ...] = ()
    adjusted: bool = True
    jitter: bool = False
    line: bool = True
    shading: bool = True
    mistakes: bool = True
    by_prediction: bool = False
    distances: bool = False
    weight_vector: bool = False
    residuals: bool = True
    squares: bool = False
    confidence_band: bool = False
    prediction_band: bool = False
    bayes: bool = False
    table: bool = False
    view: (
        Literal[
            "scores",
            "roc",
            "effects",
            "weights",
            "path",
            "3d",
            "training",
            "maths",
            "compare",
            "test",
            "resample",
        ]
        | None
    ) = "scores"
    large: bool = False
    scores_mode: Literal["curve", "loss", "probability", "sigmoid", "log-sigmoid", "angle", "calibration"] = (
        "curve"
    )
    residuals_by: Literal["fitted", "column", "qq", "leverage", "cook", "loss", "weight"] = "fitted"
    residual_column: str | None = None
    roc_mode: Literal["roc", "precision-recall"] = "roc"
    level: float = 0.95
    weights_as: Literal["auto", "equation", "table", "standardized"] = "auto"
    miss_cost: float = 1.0
    weight_axes: tuple[int, int] = (0, 1)
    equal_scales: bool = False
    penalty_apart: bool = True
    path_penalty: Literal["l1", "l2"] | None = None
    effects_feature: int = 0
    turn: tuple[float, float] = (22.0, -60.0)
    sweep: str = "degree"
    resample_source: Literal["bootstrap", "shuffle", "truth"] = "bootstrap"
    resample_count: int = 1000
    resample_seed: int = 0
    resample_statistic: Literal["weight", "intercept", "prediction"] = "weight"
    resample_index: int = 0
    resample_chart: Literal["histogram", "intervals", "degree", "l1", "l2"] = "histogram"
    validation: Literal["hold-out", "k-fold", "leave-one-out"] = "hold-out"
    folds: int = 5
    fold_seed: int = 0


class StoredRecipe(Struct, frozen=True, kw_only=True):
    name: str
    values: tuple[tuple[str, float], ...] = ()


class StoredScene(Struct, frozen=True, kw_only=True):
    data: int  # a position in the project's tables
    specification: StoredSpecification
    settings: StoredSettings = StoredSettings()
    threshold: float | None = None
    split: StoredSplit = StoredSplit()
    compare: tuple[str, ...] = ()
    my_line: StoredLine | None = None
    pins: tuple[StoredPin, ...] = ()
    looks: tuple[StoredLook, ...] = ()
    display: StoredDisplay = StoredDisplay()
    locked: bool = False
    recipe: StoredRecipe | None = None
    notes: tuple[str, ...] = ()


class StoredCondition(Struct, frozen=True, kw_only=True):
    quantity: str
    comparison: Literal["at most", "at least", "equal to"]
    value: float | None
    tolerance: Tolerance | None = None
    hidden: bool = False


class StoredExercise(Struct, frozen=True, kw_only=True):
    prompt: str
    hints: tuple[str, ...] = ()
    solution: StoredScene | None = None
    explanation: str = ""


class StoredTask(StoredExercise, frozen=True, kw_only=True):
    conditions: Annotated[tuple[StoredCondition, ...], Meta(min_length=1)]


class StoredChoice(Struct, frozen=True, kw_only=True):
    text: str
    correct: bool = False
    feedback: str = ""


class StoredQuestion(StoredExercise, frozen=True, kw_only=True):
    kind: Literal["choice", "number", "text"] = "text"
    choices: tuple[StoredChoice, ...] = ()
    value: float | None = None
    tolerance: Tolerance = 0.0
    guess_first: bool = False


class StoredStep(Struct, frozen=True, kw_only=True):
    scene: StoredScene
    title: str = ""
    text: str = ""
    task: StoredTask | None = None
    controls: tuple[
        Literal["columns", "model", "shape", "training", "my line", "compare", "show", "confusion"], ...
    ] = ()
    attempt: StoredScene | None = None
    allowed: tuple[str, ...] = ()
    max_points: Annotated[int, Meta(ge=0)] | None = None
    questions: tuple[StoredQuestion, ...] = ()
    answers: tuple[str, ...] = ()
    quantities: tuple[str, ...] = ()


class Header(Struct, frozen=True, kw_only=True):
    """What every version of the format has."""

    format: str
    version: int


class StoredProject(Header, frozen=True, kw_only=True):
    title: str = ""
    recap: str = ""
    next_lesson: str = ""
    student: str = ""
    student_copy: bool = False
    steps: tuple[StoredStep, ...]
    tables: tuple[StoredTable, ...]
