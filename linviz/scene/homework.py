"""A lesson on its way to a student and back: the copy without answers, and the work in a hand-in."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from linviz.data.errors import DataError
from linviz.scene.exercises import Choice, Question, Task
from linviz.scene.project import Project, Step


def student_copy(lesson: Project) -> Project:
    """Return the lesson with no attempts, and nothing that gives an answer away. Hints stay."""
    steps = tuple(
        replace(
            step,
            task=step.task and _task_without_answer(step.task),
            questions=tuple(map(_question_without_answer, step.questions)),
            attempt=None,
            answers=(),
        )
        for step in lesson.steps
    )
    return Project(steps, lesson.title, is_student_copy=True)


# These two name what stays, so that a new field is left out until it is known to be harmless.
def _task_without_answer(task: Task) -> Task:
    conditions = (replace(c, value=None, tolerance=None) if c.hidden else c for c in task.conditions)
    return Task(task.prompt, tuple(conditions), hints=task.hints)


def _question_without_answer(question: Question) -> Question:
    choices = tuple(Choice(choice.text) for choice in question.choices)
    return Question(
        question.prompt, question.kind, choices, guess_first=question.guess_first, hints=question.hints
    )


def with_work_of(lesson: Project, hand_in: Project) -> Project:
    """Return the teacher's lesson with a student's name, attempts and answers, and nothing else of theirs.

    Steps are told apart by their words, so either side may have reordered them.
    Raises DataError if the hand-in is of another lesson.
    """
    ours, theirs = (list(map(_words, project.steps)) for project in (lesson, hand_in))
    pairs = _pairs_by_likeness(ours, theirs)
    if not hand_in.is_lesson or 2 * len(pairs) < min(len(ours), len(theirs)):
        raise DataError("This file is not an attempt at this lesson.")
    pairs = _with_unmoved(pairs, len(ours), len(theirs))
    steps = (
        _with_attempt(step, hand_in.steps[pairs[place]])
        if place in pairs
        else replace(step, attempt=None, answers=())
        for place, step in enumerate(lesson.steps)
    )
    return replace(lesson, steps=tuple(steps), student=hand_in.student)


def _words(step: Step) -> set[Hashable]:
    prompts = [exercise.prompt for exercise in (step.task, *step.questions) if exercise is not None]
    return set(filter(None, [step.title, step.text, *prompts])) or {""}


def _pairs_by_likeness(ours: Sequence[set[Hashable]], theirs: Sequence[set[Hashable]]) -> dict[int, int]:
    """Pair off the positions whose sets overlap: first those that share most, then the nearest."""
    candidates = sorted(
        (-len(shared), abs(i - j), i, j)
        for i, one in enumerate(ours)
        for j, other in enumerate(theirs)
        if (shared := one & other)
    )
    pairs: dict[int, int] = {}
    for _, _, i, j in candidates:
        if i not in pairs and j not in pairs.values():
            pairs[i] = j
    return pairs


def _with_unmoved(pairs: dict[int, int], our_count: int, their_count: int) -> dict[int, int]:
    """Also pair what is left over at the same position, as after the teacher has reworded it."""
    return {i: i for i in range(min(our_count, their_count)) if i not in pairs.values()} | pairs


def _with_attempt(step: Step, theirs: Step) -> Step:
    pairs = _pairs_by_likeness([{q.prompt} for q in step.questions], [{q.prompt} for q in theirs.questions])
    pairs = _with_unmoved(pairs, len(step.questions), len(theirs.questions))
    answers = tuple(
        _in_our_words(theirs.answer(pairs[i]), question, theirs.questions[pairs[i]]) if i in pairs else ""
        for i, question in enumerate(step.questions)
    )
    return replace(step, attempt=theirs.attempt, answers=answers)


def _in_our_words(answer: str, ours: Question, theirs: Question) -> str:
    """Follow a choice that the teacher has reworded since the copy was made."""
    pairs = _pairs_by_likeness([{c.text} for c in ours.choices], [{c.text} for c in theirs.choices])
    pairs = _with_unmoved(pairs, len(ours.choices), len(theirs.choices))
    return next((ours.choices[i].text for i, j in pairs.items() if theirs.choices[j].text == answer), answer)
