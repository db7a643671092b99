"""The equation as LaTeX."""

from linviz.analysis.equation import Equation
from linviz.analysis.notation import LATEX
from linviz.analysis.result import Result


def equation_as_latex(result: Result) -> str | None:
    """Write the equation as an amsmath `aligned` block, or return None where there is no fit."""
    equation = Equation.of(result)
    if equation is None:
        return None
    fit, target = equation.fit, LATEX.text(result.scene.target or "")
    scores = (
        [f"z_{{{LATEX.text(name)}}}" for name in fit.output_classes]
        if fit.per_class
        else [equation.left_side(LATEX)]
    )
    lines = [f"{score} &= {side}" for score, side in zip(scores, equation.right_sides(LATEX), strict=True)]
    if fit.model.scale == "probability" and not fit.per_class:
        lines.append(rf"P({target} = {LATEX.text(fit.output_classes[1])}) &= \frac{{1}}{{1 + e^{{-z}}}}")
    lines += [line.replace(" = ", " &= ", 1) for line in equation.substitutions(LATEX)]
    body = " \\\\\n".join(f"  {line}" for line in lines)
    return f"\\begin{{aligned}}\n{body}\n\\end{{aligned}}"
