"""The words of a handout, as Markdown. They never hold a right answer that the student has not given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from linviz.analysis.answers import check_answer
from linviz.analysis.comparison import primary_line
from linviz.analysis.result import Result
from linviz.analysis.summary import summarise
from linviz.analysis.tasks import check, goal_of
from linviz.gui.typeset import escape_markdown
from linviz.scene.exercises import Question
from linviz.scene.project import Project, Step
from linviz.scene.workspace import OpenStep

_BLANK = escape_markdown("_" * 40)
_MAX_ANSWER_LENGTH = 10_000
_ANSWER_OUTCOMES = {
    "unanswered": "No answer",
    "unreadable": "Not understood",
    "recorded": "Answered",
    "right": "✓ Right",
    "wrong": "Not right",
}


@dataclass(frozen=True)
class FittedStep:
    """A step with the results of its start and of its attempt."""

    step: Step
    start: Result
    attempt: Result | None

    @property
    def task_outcome(self) -> str:
        verdict = check(self.step, self.attempt or self.start)
        if verdict.solved:
            return "✓ Solved"
        if not (verdict.objections or OpenStep.of(self.step).is_attempted):
            return "Not tried"
        return "Not solved" if verdict.is_judged or verdict.objections else "Attempted"


def opening(project: Project, steps: Sequence[FittedStep]) -> str:
    """Return the title, the student's name and, once there is any work, a table of what became of it."""
    lines = [f"# {escape_markdown(project.title)}", f"**Name:** {escape_markdown(project.student) or _BLANK}"]
    rows = [_summary_row(number, fitted) for number, fitted in enumerate(steps, start=1)]
    has_work = any(step.attempt or any(step.answers) for step in project.steps)
    if has_work and any(rows):
        lines.append("\n".join(["| Step | Task | Questions |", "|:--|:--|:--|", *filter(None, rows)]))
    return "\n\n".join(lines)


def _summary_row(number: int, fitted: FittedStep) -> str:
    step = fitted.step
    if step.task is None and not step.questions:
        return ""
    task = "" if step.task is None else fitted.task_outcome
    answers = (check_answer(question, step.answer(i)).status for i, question in enumerate(step.questions))
    return f"| {_title(number, step)} | {task} | {'; '.join(_ANSWER_OUTCOMES[a] for a in answers)} |"


def _title(number: int, step: Step) -> str:
    return f"{number}\\. {escape_markdown(step.title)}"


def step_text(number: int, fitted: FittedStep) -> str:
    """Return a step's title and text, then its guesses, its task and its other questions."""
    step = fitted.step

    def questions(guess_first: bool) -> Iterator[str]:
        for position, question in enumerate(step.questions):
            if question.guess_first == guess_first:
                yield from _question_lines(position + 1, question, step.answer(position))

    lines = [
        f"## {_title(number, step)}",
        step.text,
        *questions(True),
        *_task_lines(fitted),
        *questions(False),
    ]
    return "\n\n".join(lines)


def _question_lines(number: int, question: Question, answer: str) -> Iterator[str]:
    label = f"Question {number}, guess first" if question.guess_first else f"Question {number}"
    yield f"**{label}.** {question.prompt}"
    verdict = check_answer(question, answer)
    if question.kind == "choice":
        yield "\\\n".join(f"{'●' if c.text == answer else '○'} {c.text}" for c in question.choices)
    elif verdict.status == "unanswered":
        yield f"Answer: {_BLANK}"
    else:
        typed = filter(None, map(escape_markdown, answer[:_MAX_ANSWER_LENGTH].splitlines()))
        yield "Answer: " + "\\\n".join(typed) + (" …" if len(answer) > _MAX_ANSWER_LENGTH else "")
    if verdict.status in ("right", "wrong"):
        explanation = question.explanation if verdict.is_done else ""
        yield f"**{_ANSWER_OUTCOMES[verdict.status]}.** {verdict.feedback} {explanation}"


def _task_lines(fitted: FittedStep) -> Iterator[str]:
    step, attempt = fitted.step, fitted.attempt
    if step.task is not None:
        goal = escape_markdown(goal_of(step.task))
        yield f"**Task.** {step.task.prompt} ({goal})" if step.task.prompt else f"**Task.** {goal}"
        verdict = check(step, attempt or fitted.start)
        if attempt is not None or verdict.solved:
            yield f"**{fitted.task_outcome}.** {escape_markdown(verdict.text)}"
        if verdict.solved:
            yield step.task.explanation
    if attempt is not None and attempt.visible.shown is not None:
        summary = summarise(attempt.visible)
        facts = [primary_line(attempt).title, *summary.equation.splitlines(), summary.rule, summary.rows]
        yield f"**Attempt.** {escape_markdown('; '.join(filter(None, facts)))}."
