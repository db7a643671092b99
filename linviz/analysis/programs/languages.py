"""The languages that a fit can be exported to."""

from dataclasses import dataclass

from linviz.analysis.programs.frames import PANDAS, PATSY, R_FORMULA, Dialect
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
    dialect: Dialect | None = None  # how it writes a program over a data frame, if it does
    formula_solvers: tuple[str, ...] = ()  # the solver templates for which it has a formula interface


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
            dialect=PATSY,
            formula_solvers=("least-squares", "logistic", "huber", "quantile"),
        ),
        Language("torch", "PyTorch", ".py", folders=("torch", "python")),
        Language("matlab", "MATLAB/Octave", ".m", MATLAB, ("matlab",)),
        Language(
            "r",
            "R",
            ".R",
            R,
            ("r",),
            dialect=R_FORMULA,
            formula_solvers=("least-squares", "logistic", "huber"),
        ),
    )
}
