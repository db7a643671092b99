"""Short programs in other languages that reproduce a fit."""

from linviz.analysis.programs.languages import LANGUAGES, Language
from linviz.analysis.programs.writing import Program, program

__all__ = ["LANGUAGES", "Language", "Program", "program"]
