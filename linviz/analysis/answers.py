"""Whether an answer to a lesson's question is right."""

import math
from dataclasses import dataclass
from typing import Literal

from linviz.analysis.tasks import is_within
from linviz.data.errors import DataError
from linviz.data.kinds import parse_value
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
        if not math.isfinite(number := _number(answer)):
            return AnswerResult("unreadable", f"{quoted(answer)} is not a number.")
        right = question.value is not None and is_within(number, question.value, question.tolerance)
    if not question.is_judged:
        return AnswerResult("recorded", feedback)
    return AnswerResult("right" if right else "wrong", feedback)


def _number(text: str) -> float:
    try:
        return parse_value(text, "number")
    except DataError:
        return math.nan
