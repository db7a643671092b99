"""The equation as LaTeX."""

from linviz.analysis.equation import LATEX, Equation, variables
from linviz.analysis.result import Result

_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "\n": " ", "\r": " "}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {chr(0x2080 + digit): rf"\textsubscript{{{digit}}}" for digit in range(10)}
)


def _text(words: str) -> str:
    return rf"\text{{{words.translate(_ESCAPES)}}}"


def equation_as_latex(result: Result) -> str | None:
    """An amsmath `aligned` block, or None where there is no fit."""
    equation = Equation.of(result)
    if equation is None:
        return None
    fit, features = equation.fit, result.scene.features
    scores = ["z" if fit.model.is_classifier else r"\hat{y}"]
    if fit.per_class:
        scores = [f"z_{{{_text(name)}}}" for name in fit.output_classes]
    lines = [f"{score} = {side}" for score, side in zip(scores, equation.right_sides(LATEX), strict=True)]
    if fit.model.scale == "probability" and not fit.per_class:
        lines.append(rf"P({_text(fit.output_classes[1])}) = \frac{{1}}{{1 + e^{{-z}}}}")
    lines += equation.substitutions(LATEX)
    lines += [
        f"{x} = {_text(name)}" for x, name in zip(variables(len(features), LATEX), features, strict=True)
    ]
    body = " \\\\\n".join("  " + line.replace(" = ", " &= ", 1) for line in lines)
    return f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}"
