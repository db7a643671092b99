"""The languages that a fit can be exported to."""

from dataclasses import dataclass

from linviz.analysis.programs.syntax import MATLAB, PYTHON, R, Syntax


@dataclass(frozen=True)
class Language:
    """A language or library that a fit can be exported to, with its syntax and its templates."""

    name: str
    title: str
    suffix: str
    syntax: Syntax = PYTHON
    folders: tuple[str, ...] = ("python",)  # of resources/programs; the first that has a template gives it
    one_penalty: bool = False  # whether its solvers can only penalise every weight alike


LANGUAGES: dict[str, Language] = {
    language.name: language
    for language in (
        Language("numpy", "NumPy", ".py"),
        Language("sklearn", "scikit-learn", ".py", folders=("sklearn", "python"), one_penalty=True),
        Language("torch", "PyTorch", ".py", folders=("torch", "python")),
        Language("matlab", "MATLAB/Octave", ".m", MATLAB, ("matlab",)),
        Language("r", "R", ".R", R, ("r",)),
    )
}
