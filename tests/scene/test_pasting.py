import pytest

from linviz.data.errors import DataError
from linviz.scene.edits import append_table
from linviz.scene.pasting import read_rows
from tests.scenes import scene_of

SCENE = scene_of([1, 2], [3, 4], ["No", "Yes"])


def appended(text):
    scene = append_table(SCENE, read_rows(text, SCENE).data)
    assert (scene.specification, scene.data.names) == (SCENE.specification, SCENE.data.names)
    return [[column.text(row) for column in scene.data.columns] for row in range(2, len(scene.data))]


@pytest.mark.parametrize(
    "text",
    [
        "u\tv\tkind\n5\t6.5\tYes\n7\t8\tNo\n",
        "Kind,V,U\nYes,6.5,5\nNo,8,7",
        "5\t6.5\tYes\r\n7\t8\tNo\r\n",
        "5;6,5;yes\n7;8;NO\n",
        "u,v,kind,predicted\n5,6.5,Yes,No\n7,8,No,No\n",
    ],
)
def test_columns_are_matched_by_name_or_else_by_position(text):
    assert appended(text) == [["5", "6.5", "Yes"], ["7", "8", "No"]]


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("5\t6\tYes\n", ["5", "6", "Yes"]),
        ("5,6,Maybe", ["5", "6", "Maybe"]),
        ("5\t6\t\n", ["5", "6", ""]),
        ("5\t\tNo\n", ["5", "", "No"]),
        ("u\tv\n5\t6\n", ["5", "6", ""]),
    ],
)
def test_a_single_row_which_may_lack_its_class(text, row):
    assert appended(text) == [row]


def test_notes_name_the_columns_of_the_open_table():
    assert "“kind” has no values." in read_rows("1\t2\t\n3\t4\t\n", SCENE).notes


def test_columns_that_only_one_side_has_are_named():
    notes = " ".join(read_rows("u,v,w\n1,2,3\n", SCENE).notes)
    assert "leaves out “w”" in notes
    assert "gaps in “kind”" in notes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2\n3,4\n", "2 columns and this table has 3"),
        ("u,kind\n1,No\n", "no column “v”"),
        ("a,b,c\n1,2,No\n3,4,No\n", "text where the column “u”"),
        ("a,b,c\n" + "1,2,No\n" * 50, "text where the column “u”"),
        ("u,v\n1,high\n2,low\n", "text where the column “v”"),
    ],
)
def test_rows_that_do_not_fit_are_refused_with_the_cause(text, cause):
    with pytest.raises(DataError, match=cause):
        read_rows(text, SCENE)
