"""Finding the header, being told where it is, and what files declare about their columns."""

import openpyxl
import pytest

from linviz.data.errors import DataError
from linviz.data.reading import AmbiguousTable, ReadOptions, read_table, read_text

BODY = "A,1.8,7\nB,2.2,6.9\nC,3.2,8.5\nD,4.4,10.9\n"
FIRST = [1.8, 2.2, 3.2, 4.4]


@pytest.mark.parametrize(
    "above",
    [
        "",
        "Source,Yearbook\n",
        "Source,Yearbook\n\n",
        "Source,Yearbook,\nUpdated,2021-05-03,\n,,\n",
        "Edition,2021\nRows,4\n\n",
        "Births by country\n",
        ",Births,Births\n",
    ],
)
@pytest.mark.parametrize("years", [("1960", "1961"), ("2020", "2010")])
def test_details_above_a_header_of_years(above, years):
    text = f"{above}Country,{','.join(years)}\n{BODY}"
    table = read_text(text)
    assert table.data.names == ("Country", *years)
    assert table.data[years[0]].values.tolist() == FIRST
    assert table.options.header_row == above.count("\n") + 1
    assert read_text(text, table.options).data.names == table.data.names


def test_a_long_run_of_years_is_a_header_above_any_values():
    text = (
        "Source,Bank,\n\nland,1990,1991,1992,1993,1994,\na,1800,1900,2100,2000,,\nb,5,,7,8,,\nc,1,2,3,4,,\n"
    )
    assert read_text(text).data["1990"].values.tolist() == [1800, 5, 1]


def test_years_below_a_header_of_words_are_data():
    assert read_text("name,born,died\nZ,1960,1999\n" + BODY).data["born"].values.tolist() == [1960, *FIRST]


def test_a_detail_as_wide_as_a_header_of_years_is_a_doubt():
    text = "Source,Yearbook\n\nCountry,1960\nA,1.5\nB,2\nC,3\n"
    with pytest.raises(AmbiguousTable, match="Row 3 could be a header of years"):
        read_text(text)
    assert read_text(text, ReadOptions(header_row=3)).data.names == ("Country", "1960")


@pytest.mark.parametrize("above", ["name,x,y\n", "1;2;3;4\n" * 400, "# a remark\n\nu,v,w\n"])
def test_the_chosen_row_is_the_header(above):
    number = above.count("\n") + 1
    table = read_text(f"{above}k,0.5,1.5\n{BODY}", ReadOptions(header_row=number))
    assert (table.data.names, table.options.header_row) == (("k", "0.5", "1.5"), number)
    assert table.data["0.5"].values.tolist() == FIRST
    assert "above the data" in table.notes[0]


def test_a_chosen_header_in_a_sheet_counts_the_sheets_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in ([], [], [None, "u", "v"], [None, 5, 10], [None, 1.5, 2], [None, 2.5, 4]):
        book.active.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert read_table(path).options.header_row == 3
    table = read_table(path, ReadOptions(header_row=4))
    assert (table.data.names, len(table.data), table.options.header_row) == (("5", "10"), 2, 4)


@pytest.mark.parametrize(("number", "cause"), [(0, "from 1"), (2, "no names"), (50, "Row 50 cannot")])
def test_a_row_that_cannot_be_the_header(number, cause):
    with pytest.raises(DataError, match=cause):
        read_text("k,x,y\n\n" + BODY, ReadOptions(header_row=number))


def test_without_a_header_no_row_is_reported():
    assert read_text(BODY).options.header_row is None
    assert len(read_text("k,x,y\n" + BODY, ReadOptions(header=False, header_row=1)).data) == 5


def test_row_names_of_a_subset_are_not_blamed_on_a_decimal_comma():
    with pytest.raises(AmbiguousTable, match="as R writes it") as error:
        read_text("x,y\n3,1.5,2\n17,2.5,4\n40,3.5,7\n")
    assert "decimal comma" not in str(error.value)


@pytest.mark.parametrize("separator", ",;\t")
def test_the_space_before_a_unit_is_no_separator(separator):
    data = read_text("x,y\n1 mm,2 kg\n2.5 mm,3 kg\n3 mm,7 kg\n".replace(",", separator)).data
    assert [data[name].values.tolist() for name in "xy"] == [[1, 2.5, 3], [2, 3, 7]]


def test_arff_comments_may_end_a_line():
    text = "@relation r\n@attribute x real % cm\n@attribute k {a,'5% b'}\n"
    text += "@data % two\n1,a % it's odd\n2,'5% b'%ok\n"
    assert read_text(text).data["k"].labels == ("5% b", "a")


@pytest.mark.parametrize(
    "top", ["a\tb\tw\tx\tk\nc\tc\tc\tc\td\nignore\tm\tweight\t\tclass\n", "i#a\tmC#b\tm#w\tC#x\tcD#k\n"]
)
def test_oranges_metadata_is_never_a_default_column(top):
    data = read_text(top + "7\t2\t3\t4.5\tu\n5\t6\t7\t8.5\tv\n").data
    assert [column.is_metadata for column in data.columns] == [True, True, True, False, False]


@pytest.mark.parametrize(
    "form",
    [
        "torch.Tensor({})",
        "torch.FloatTensor({})",
        "Variable(torch.Tensor({}))",
        "torch.tensor({}, dtype=torch.float32, requires_grad=True)",
        "torch.from_numpy(np.array({})).float()",
        "tf.constant({})",
        "jnp.array({})",
        "pd.Series({})",
    ],
)
def test_calls_around_pasted_values(form):
    data = read_text(f"x = {form.format('[[1.5], [2.5]]')}\ny = {form.format('[0, 1]')}\n").data
    assert {column.name: column.values.tolist() for column in data.columns} == {"x": [1.5, 2.5], "y": [0, 1]}
