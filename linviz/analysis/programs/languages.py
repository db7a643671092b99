"""The languages that a fit can be exported to."""

from dataclasses import dataclass, field

from linviz.analysis.programs.frames import PANDAS, PATSY, R_FORMULA, RLM_FORMULA, FrameDialect
from linviz.analysis.programs.syntax import MATLAB, PYTHON, R, Syntax


@dataclass(frozen=True)
class Language:
    """A language or library that a fit can be exported to, with its syntax and its templates."""

    name: str
    title: str
    suffix: str
    syntax: Syntax = PYTHON
    folders: tuple[str, ...] = ("python",)  # of resources/programs; the first that has a template gives it
    uniform_penalty: bool = False  # whether its solvers can only penalise every weight alike
    dialect: FrameDialect | None = None  # of its data frames, if it builds the design matrix from one
    formulas: dict[str, FrameDialect] = field(default_factory=dict)  # by solver template


LANGUAGES: dict[str, Language] = {
    language.name: language
    for language in (
        Language("numpy", "NumPy", ".py"),
        Language(
            "sklearn",
            "scikit-learn",
            ".py",
            folders=("sklearn", "python"),
            uniform_penalty=True,
            dialect=PANDAS,
        ),
        Language(
            "statsmodels",
            "statsmodels",
            ".py",
            folders=("statsmodels", "python"),
            formulas=dict.fromkeys(("least-squares", "logistic", "huber", "quantile"), PATSY),
        ),
        Language("torch", "PyTorch", ".py", folders=("torch", "python")),
        Language("matlab", "MATLAB/Octave", ".m", MATLAB, ("matlab",)),
        Language(
            "r",
            "R",
            ".R",
            R,
            ("r",),
            formulas={"least-squares": R_FORMULA, "logistic": R_FORMULA, "huber": RLM_FORMULA},
        ),
    )
}
