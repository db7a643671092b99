"""Whether an answer to a lesson's question is right."""

import math
from dataclasses import dataclass
from typing import Literal

from linviz.analysis.tasks import is_within
from linviz.data.cells import parse_cell
from linviz.data.errors import DataError
from linviz.scene.exercises import Question
from linviz.wording import quoted


@dataclass(frozen=True)
class AnswerResult:
    """What became of an answer. It is "recorded" if the question has no right answer to compare it with."""

    status: Literal["unanswered", "unreadable", "recorded", "right", "wrong"]
    feedback: str = ""  # Markdown from the author or, if the answer is unreadable, a plain sentence

    @property
    def is_done(self) -> bool:
        """Whether the student can move on, and read the explanation."""
        return self.status in ("recorded", "right")


def check_answer(question: Question, answer: str) -> AnswerResult:
    """Judge an answer: the text of a choice, or what the student typed."""
    if not answer.strip():
        return AnswerResult("unanswered")
    right, feedback = False, ""
    if question.kind == "choice":
        choice = next((choice for choice in question.choices if choice.text == answer), None)
        if choice is None:
            return AnswerResult("unreadable", f"{quoted(answer)} is not one of the choices.")
        right, feedback = choice.correct, choice.feedback
    elif question.kind == "number":
        try:
            number = _number(answer)
        except DataError as error:
            return AnswerResult("unreadable", str(error))
        right = question.value is not None and is_within(number, question.value, question.tolerance)
    if not question.is_judged:
        return AnswerResult("recorded", feedback)
    return AnswerResult("right" if right else "wrong", feedback)


def _number(text: str) -> float:
    """Parse a number, or a fraction such as 1/3."""
    above, is_fraction, below = text.partition("/")
    divisor = parse_cell(below) if is_fraction else 1.0
    if not divisor or not math.isfinite(number := parse_cell(above) / divisor):
        raise DataError(f"{quoted(text)} is not a number.")
    return number


def right_answer(question: Question) -> str:
    """Return the right choice, or the right number with no more digits than its tolerance calls for."""
    if question.kind == "choice" or question.value is None:
        return next(choice.text for choice in question.choices if choice.correct)
    decimals = math.ceil(-math.log10(question.tolerance)) if question.tolerance else 15
    return f"{round(question.value, max(decimals, 0)):.15g}"
