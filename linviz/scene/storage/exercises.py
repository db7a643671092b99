"""Conversion between tasks and questions and their stored forms."""

from collections.abc import Callable

from linviz.scene.exercises import Choice, Condition, Question, Task
from linviz.scene.scene import Scene
from linviz.scene.storage.schema import StoredChoice, StoredCondition, StoredQuestion, StoredScene, StoredTask


def store_task(task: Task, store: Callable[[Scene], StoredScene]) -> StoredTask:
    """Convert a task, with `store` for its solution."""
    return StoredTask(
        prompt=task.prompt,
        conditions=tuple(
            StoredCondition(
                quantity=c.quantity,
                comparison=c.comparison,
                value=c.value,
                tolerance=c.tolerance,
                hidden=c.hidden,
            )
            for c in task.conditions
        ),
        hints=task.hints,
        solution=None if task.solution is None else store(task.solution),
        explanation=task.explanation,
    )


def restore_task(stored: StoredTask, restore: Callable[[StoredScene], Scene]) -> Task:
    """Rebuild a task, with `restore` for its solution."""
    return Task(
        prompt=stored.prompt,
        conditions=tuple(
            Condition(
                quantity=c.quantity,
                comparison=c.comparison,
                value=c.value,
                tolerance=c.tolerance,
                hidden=c.hidden,
            )
            for c in stored.conditions
        ),
        hints=stored.hints,
        solution=None if stored.solution is None else restore(stored.solution),
        explanation=stored.explanation,
    )


def store_question(question: Question, store: Callable[[Scene], StoredScene]) -> StoredQuestion:
    """Convert a question, with `store` for its solution."""
    return StoredQuestion(
        prompt=question.prompt,
        kind=question.kind,
        choices=tuple(
            StoredChoice(text=c.text, correct=c.correct, feedback=c.feedback) for c in question.choices
        ),
        value=question.value,
        tolerance=question.tolerance,
        guess_first=question.guess_first,
        hints=question.hints,
        solution=None if question.solution is None else store(question.solution),
        explanation=question.explanation,
    )


def restore_question(stored: StoredQuestion, restore: Callable[[StoredScene], Scene]) -> Question:
    """Rebuild a question, with `restore` for its solution."""
    return Question(
        prompt=stored.prompt,
        kind=stored.kind,
        choices=tuple(Choice(text=c.text, correct=c.correct, feedback=c.feedback) for c in stored.choices),
        value=stored.value,
        tolerance=stored.tolerance,
        guess_first=stored.guess_first,
        hints=stored.hints,
        solution=None if stored.solution is None else restore(stored.solution),
        explanation=stored.explanation,
    )
