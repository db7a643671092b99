"""Edits to a column of identifiers change no identifier."""

import pytest

from linviz.data.errors import DataError
from linviz.data.reading import read_text
from linviz.scene import edits
from linviz.scene.filters import Predicate
from linviz.scene.history import History
from linviz.scene.new_scenes import REGRESSION, scene_of_table
from linviz.scene.pasting import read_rows
from linviz.scene.question_edits import with_conditions, with_formula

LONG = ["12345678901234567890", "22345678901234567890", "32345678901234567890"]
NEIGHBOUR = "12345678901234567891"


def scene_of(keys, formula="y ~ x"):
    rows = "".join(f"{key},{i % 2}.5,{i * i}.25\n" for i, key in enumerate(keys))
    return with_formula(scene_of_table(read_text(f"key,x,y\n{rows}"), REGRESSION), formula)


def keys_of(scene):
    return list(map(scene.data["key"].text, range(len(scene.data))))


def pasted(scene, key):
    return edits.append_table(scene, read_rows(f"{key}\t1\t2", scene).data)


@pytest.mark.parametrize(("old", "new"), [("01234", "1234"), ("1234", "01234"), (LONG[0], NEIGHBOUR)])
def test_a_spelling_can_be_corrected(old, new):
    scene = scene_of([old, "90210", "10001"])
    assert keys_of(edits.type_cell(scene, 0, "key", new))[0] == new
    assert keys_of(pasted(edits.clear_points(scene), new)) == [new]


def test_a_number_that_the_column_has_keeps_its_spelling():
    scene = scene_of(["01", "02", "03"])
    assert keys_of(pasted(edits.type_cell(scene, 1, "key", "1"), "3")) == ["01", "01", "03", "03"]


def test_a_long_identifier_never_turns_into_its_neighbour():
    with pytest.raises(DataError, match="too many digits"):
        edits.type_cell(scene_of(LONG), 1, "key", NEIGHBOUR)
    with pytest.raises(DataError, match="too many digits"):
        pasted(scene_of(LONG), NEIGHBOUR)


@pytest.mark.parametrize("key", ["007", "52345678901234567891"])
def test_a_typed_level_keeps_its_spelling_as_a_number(key):
    scene = edits.type_cell(scene_of(["01", "02", "01"], "y ~ C(key)"), 0, "key", key)
    assert keys_of(with_formula(scene, "y ~ key")) == [key, "02", "01"]


def test_a_filter_does_not_drop_a_level_along_with_its_twin():
    scene = scene_of(["01", "1", "2", "3"])
    with pytest.raises(DataError, match="one number"):
        with_conditions(scene, "key", [Predicate("key", "!=", ("01",))])
    both = with_conditions(scene, "key", [Predicate("key", "in", ("01", "1"))])
    assert both.partition.in_table.tolist() == [0, 1]


def test_the_spellings_that_undo_holds_count_towards_its_limit():
    history = History(scene_of([f"{i:06}" for i in range(5_000)]), max_bytes=100_000)
    for row in range(3):
        history.commit(edits.type_cell(history.scene, row, "key", f"0777{row}"), "Type")
    history.undo()
    assert keys_of(history.scene)[:3] == ["07770", "07771", "000002"]
    assert history.undo_text is None
