"""Tables as people save them give the values of the clean table, or a message that names the cause."""

import math

import numpy as np
import pytest

from linviz.data.errors import DataError
from linviz.data.reading import AmbiguousTable, ReadOptions, parse_cell, read_table, read_text, read_vector
from linviz.data.reading import open_text as textfiles
from linviz.data.reading import options as limits

CLEAN = "size,mass,kind\n1.5,1200,a\n-2.25,950,b\n3,20500.5,a\n4.125,7,b\n"
BODY = CLEAN.partition("\n")[2]
VALUES = [[1.5, -2.25, 3, 4.125], [1200, 950, 20500.5, 7], ["a", "b", "a", "b"]]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
SPACED = CLEAN.replace(",", " ")


def cells(column):
    if column.labels is not None:
        return [column.text(row) or None for row in range(len(column.values))]
    return [None if math.isnan(value) else value for value in column.values.tolist()]


def values(table):
    """The cells of the rows that are not excluded."""
    return [cells(column) for column in table.data.take(table.data.exclusions == 0).columns]


def each_line(text, form):
    return "".join(form.format(line) + "\n" for line in text.splitlines())


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": SPACED,
    "runs of spaces": each_line(CLEAN.replace(",", "   "), "  {} "),
    "spaces and tabs": CLEAN.replace(",", " \t", 4).replace(",", " "),
    "stray spaces": CLEAN.replace(",", " , "),
    "no-break spaces": CLEAN.replace(",", "\xa0,"),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "quoted decimal commas": each_line(GERMAN.replace(";", '","'), '"{}"'),
    "one decimal comma": CLEAN.replace(",", ";").replace("1.5", "1,5"),
    "all quoted": each_line(CLEAN.replace(",", '", "'), '"{}"'),
    "single quotes": CLEAN.replace(",a", ",'a'").replace(",b", ",'b'"),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("20500.5", '"20,500.5"'),
    "thousands commas and tabs": CLEAN.replace(",", "\t").replace("1200", "1,200"),
    "thousands points": GERMAN.replace("1200", "1.200").replace("20500", "20.500"),
    "thousands spaces": GERMAN.replace("1200", "1 200").replace("20500", "20\u202f500"),
    "thousands apostrophes": CLEAN.replace("1200", "1'200").replace("20500", "20’500"),
    "minus sign": CLEAN.replace("-", "−"),
    "minus in brackets": CLEAN.replace("-2.25", "(2.25)"),
    "trailing minus": CLEAN.replace("-2.25", "2.25-"),
    "plus and exponent": CLEAN.replace("1200", "+1.2E+03"),
    "full-width digits": CLEAN.replace("1.5", "１．５"),
    "currency": CLEAN.replace("1200", '"$1,200.00"').replace("950", "$950").replace("-2.25", "-$2.25"),
    "euro after": GERMAN.replace(";a", " €;a").replace(";b", " €;b"),
    "percent": CLEAN.replace(",a", "%,a").replace(",b", "%,b"),
    "sep line": "sep=;\n" + GERMAN,
    "comments": "# made today, by me\n" + CLEAN.replace("3,", '# a "remark, with, many, commas\n3,'),
    "tight comments": "#made today\n" + CLEAN.replace("3,", "#run 2\n3,"),
    "commented header": "# " + SPACED,
    "title": "My results\n" + CLEAN,
    "title with commas": "Results, spring 2024, group 2\n\n" + CLEAN,
    "padded title": "My results,,\n,,\n" + CLEAN,
    "title over spaces": "Results of the year 2024\n" + SPACED,
    "details": "Exported,2024-05-01\nRows,4\nVersion,2\n\n" + CLEAN,
    "details with no gap": "Rows:,4\nScale,2\n" + CLEAN,
    "group names": "measured,,given\n" + CLEAN,
    "units": CLEAN.replace("kind\n", "kind\ncm,kg,\n"),
    "units in brackets": CLEAN.replace("kind\n", "kind\n[furlong],[stone],[-]\n"),
    "title and units": "Lab 3\n" + CLEAN.replace("kind\n", "kind\ncm,kg,-\n"),
    "dashes for units": CLEAN.replace("kind\n", "kind\n-,-,\n"),
    "whole lines in quotes": each_line(CLEAN, '"{}"'),
    "tabs but for one row": CLEAN.replace("3,20500.5,a", "3 20500.5 a").replace(",", "\t"),
    "subtotal": CLEAN.replace("3,", "Subtotal,2150,\n3,"),
    "blank rows": "\n\n" + CLEAN.replace("3,", "\n  \n,,\n3,") + ",,\n\n",
    "trailing separators": each_line(CLEAN, "{},"),
    "trailing separators below the header": "size,mass,kind\n" + each_line(BODY, "{},"),
    "some trailing separators": CLEAN.replace("950,b", "950,b,,,"),
    "empty first column": each_line(CLEAN, ",{}"),
    "total": CLEAN + "Total,22657.5,\n",
    "total named last": CLEAN + "6.375,22657.5,Total\n",
    "total with no name": CLEAN + "6.375,22657.5,\n",
    "mean": CLEAN + "\n1.59,5664.4,Mean\n",
    "footer": CLEAN + "\nSource: our lab, room 2, second floor, left\n(4 rows)\n",
    "footer under spaces": SPACED + "Measured on 3 days in May\n",
    "footer as wide as the table": SPACED + "Source: our lab\n",
    "repeated header": CLEAN.replace("3,", "size,mass,kind\n3,"),
    "markdown": each_line(CLEAN.replace(",", " | "), "| {} |").replace("|\n", "|\n|--:|:-:|---|\n", 1),
    "drawn table": "+---+---+---+\n" + each_line(CLEAN.replace(",", " | "), "| {} |\n+---+---+---+"),
    "underlined header": SPACED.replace("kind\n", "kind\n---- ---- ----\n"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "spaces around a label": CLEAN.replace("7,b", "7, b "),
    "orange": CLEAN.replace("kind\n", "kind\nc,continuous,a b\n,,class\n").replace(",", "\t"),
    "orange prefixes": "C#size\tC#mass\tcD#kind\n" + BODY.replace(",", "\t"),
    "arff": "% about\n@relation r\n@attribute size real\n@ATTRIBUTE 'mass' numeric\n@attribute kind {a,b}\n"
    + "@data\n% rows\n"
    + BODY.replace("7,b", "7,'b'"),
}


@pytest.mark.parametrize("text", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_reads_like_the_clean_table(text):
    table = read_text(text)
    assert values(table) == VALUES
    assert table.data.names == ("size", "mass", "kind")


@pytest.mark.parametrize("text", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_the_decided_options_read_the_same_again(text):
    assert values(read_text(text, read_text(text).options)) == VALUES


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,5;2,25\n2,5;4,25\n", {"x1": [1.5, 2.5], "x2": [2.25, 4.25]}),
        ("1,5 2,25\n2,5 4,25\n", {"x1": [1.5, 2.5], "x2": [2.25, 4.25]}),
        ("1,5\n2,6\n", {"x1": [1, 2], "x2": [5, 6]}),
        ("1, 500\n2, 600\n", {"x1": [1, 2], "x2": [500, 600]}),
        ("1 500\n2 600\n", {"x1": [1, 2], "x2": [500, 600]}),
        ("x,y\n1,500\n2,600\n", {"x": [1, 2], "y": [500, 600]}),
        ("mass\n1,5\n2,6\n", {"mass": [1.5, 2.6]}),
        ("x,y\n1,2\n", {"x": [1], "y": [2]}),
        ("My data\n1,2\n3,4\n", {"x1": [1, 3], "x2": [2, 4]}),
        ("Rows,2\nx,y\n1,2\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
        ("Author,me\nx,y\n1,2\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
        ("t,v\ns,m/s\n1,2\n3,4\n", {"t": [1, 3], "v": [2, 4]}),
        ("1,2,a\n3,4,b\n", {"x1": [1, 3], "x2": [2, 4], "x3": ["a", "b"]}),
        ("a,1\nb,2\nc,3\n", {"x1": ["a", "b", "c"], "x2": [1, 2, 3]}),
        ("?,2\n3,4\n", {"x1": [None, 3], "x2": [2, 4]}),
        ("oops,2,a\n3,4,b\n5,6,a\n", {"x1": [None, 3, 5], "x2": [2, 4, 6], "x3": ["a", "b", "a"]}),
        ("x,y\noops,2\n3,4\n5,6\n", {"x": [None, 3, 5], "y": [2, 4, 6]}),
        ("x,k\noops,a\n3,b\n5,a\n", {"x": [None, 3, 5], "k": ["a", "b", "a"]}),
        ("x,k\n1,a\n3,b\noops,a\n", {"x": [1, 3, None], "k": ["a", "b", "a"]}),
        ("k,x\na,1\nb,oops\nc,3\nd,4\n", {"k": list("abcd"), "x": [1, None, 3, 4]}),
        ("x,y\n1,2\nNA,NA\n,\n3,inf\n", {"x": [1, None, 3], "y": [2, None, None]}),
        ("x,y\n1,2\n3\n5,6\n", {"x": [1, 3, 5], "y": [2, None, 6]}),
        ("x,x,\n1,2,3\n", {"x": [1], "x 2": [2], "column 3": [3]}),
        ("x,1,2\n1.5,2.5,3\n2,3.5,4\n", {"x": [1.5, 2], "1": [2.5, 3.5], "2": [3, 4]}),
        ("k,2019,2020\na,1,2\nb,3,4\nc,5,6\n", {"k": list("abc"), "2019": [1, 3, 5], "2020": [2, 4, 6]}),
        ("0,1,2\n.5,.1,0\n.2,.3,1\n.4,.6,0\n", {"0": [0.5, 0.2, 0.4], "1": [0.1, 0.3, 0.6], "2": [0, 1, 0]}),
        ("0,1\n1,3\n2,5\n3,7\n", {"x1": [0, 1, 2, 3], "x2": [1, 3, 5, 7]}),
        ("# of cars,y\n1,2\n", {"# of cars": [1], "y": [2]}),
        ("% fat,y\n1,2\n", {"% fat": [1], "y": [2]}),
        ("# rooms,y\n1,2\n", {"rooms": [1], "y": [2]}),
        ("#,y\n1,2\n", {"#": [1], "y": [2]}),
        ("[x],[y]\n1,2\n", {"[x]": [1], "[y]": [2]}),
        ("k,x\n#a,1\n#N/A,2\n#b,3\n", {"k": ["#a", None, "#b"], "x": [1, 2, 3]}),
        ('"a\nb",y\n1,"c\nd"\n2,e\n', {"a b": [1, 2], "y": ["c\nd", "e"]}),
        ('x,k\n1,5" nail\n2,pin\n', {"x": [1, 2], "k": ['5" nail', "pin"]}),
        ("who;x\nLee, A;1\nRoe, B;2\n", {"who": ["Lee, A", "Roe, B"], "x": [1, 2]}),
        ("my x,my k\n1,group 1\n2,group 2\n", {"my x": [1, 2], "my k": ["group 1", "group 2"]}),
        (
            "sepal length  my kind\n5.1   a b\n4.9   c\n",
            {"sepal length": [5.1, 4.9], "my kind": ["a b", "c"]},
        ),
        ('"x" "k"\n"1" 5 "a b"\n"2" 6 "c"\n', {"row": [1, 2], "x": [5, 6], "k": ["a b", "c"]}),
        ("     x  y\n0  1.5  2\n1  2.5  3\n", {"row": [0, 1], "x": [1.5, 2.5], "y": [2, 3]}),
        ("x\ty\n3.141\t1\n2.718\t2\n", {"x": [3.141, 2.718], "y": [1, 2]}),
        ("x;y\n3,141;1\n2,718;2\n", {"x": [3.141, 2.718], "y": [1, 2]}),
        ("x\ty\n950\t1\n1,200\t2\n", {"x": [950, 1200], "y": [1, 2]}),
        ('x,y\n"1,200",1\n"12,34,567",2\n', {"x": [1200, 1234567], "y": [1, 2]}),
        ("x;y\n1.200;0,5\n2.500;1,5\n", {"x": [1200, 2500], "y": [0.5, 1.5]}),
        ("x,k\n1,poor\n2,good\n9,average\n", {"x": [1, 2, 9], "k": ["poor", "good", "average"]}),
        ("x,k\n1,none\n2,some\n9,total\n", {"x": [1, 2, 9], "k": ["none", "some", "total"]}),
        ("k,x\na,1\nb,2\nTotal,3\n", {"k": ["a", "b"], "x": [1, 2]}),
        ("d,x\n1.2.2020,1\n2.2.2020,2\n", {"d": ["1.2.2020", "2.2.2020"], "x": [1, 2]}),
        ("a,b,\nr,1,2,\ns,3,4,\n", {"row": ["r", "s"], "a": [1, 3], "b": [2, 4]}),
        ("Exam\nx,pass\n1,fail\n2,pass\n", {"x": [1, 2], "pass": ["fail", "pass"]}),
        ("k,x\nAnn Lee,1\nBo Roe,2\nCy Doe,\n", {"k": ["Ann Lee", "Bo Roe", "Cy Doe"], "x": [1, 2, None]}),
        ("k,x,y\nAnn,1,3\nBo,2,4\nMax,,5\n", {"k": ["Ann", "Bo", "Max"], "x": [1, 2, None], "y": [3, 4, 5]}),
        ("k,x\na,1\nb,2\nc,6\nMean,3\nSD,2.6\n", {"k": list("abc"), "x": [1, 2, 6]}),
        ("X =\n\n   1.0   2.5\n   3.0   4.0\n", {"x1": [1, 3], "x2": [2.5, 4]}),
        ("  x y\n0 5 6\n1 7 8\n\n[2 rows x 2 columns]\n", {"row": [0, 1], "x": [5, 7], "y": [6, 8]}),
        (
            "group 2, 25.5\ngroup 2, NA\ngroup 1, -5\n",
            {"x1": ["group 2", "group 2", "group 1"], "x2": [25.5, None, -5]},
        ),
        ("My results\nhours score\n1 2\n3 4\n", {"hours": [1, 3], "score": [2, 4]}),
        ("my k,my x\ngroup 1,46\ngroup 2,50\n", {"my k": ["group 1", "group 2"], "my x": [46, 50]}),
        ("-2,7  a  b\n2,25  a  b\n", {"x1": [-2.7, 2.25], "x2": ["a", "a"], "x3": ["b", "b"]}),
        ("a,b\nu,v\nw,z\n", {"a": ["u", "w"], "b": ["v", "z"]}),
        ("x,y\n99999999999999999999999,1\n1e999,2\n", {"x": [1e23, None], "y": [1, 2]}),
    ],
)
def test_small_tables(text, expected):
    table = read_text(text)
    assert dict(zip(table.data.names, values(table), strict=True)) == expected


@pytest.mark.parametrize(
    ("written", "labels", "gaps"),
    [
        (["TRUE", "true", "True", "TRUE", "FALSE"], ("FALSE", "TRUE"), 0),
        (["no pass", "no  pass", "NO PASS", "no pass", "pass", "pass."], ("no pass", "pass"), 0),
        (["cafe\u0301", "café", "tea"], ("café", "tea"), 0),
        (["1", "1.0", "a", "b", "c"], ("1", "a", "b", "c"), 0),
        (["None", "mild", "severe", "NA", "?"], ("mild", "None", "severe"), 2),
        (["EU", "NA", "AS"], ("AS", "EU", "NA"), 0),
        (["+", "-", "+"], ("+", "-"), 0),
        (["A+", "A-", "A", "-"], ("A", "A+", "A-"), 1),
        (["$a$", "<b>", "_x", "=1+1", "合格"], ("$a$", "<b>", "=1+1", "_x", "合格"), 0),
    ],
)
def test_labels(written, labels, gaps):
    column = read_text("x,k\n" + "".join(f"{i},{label}\n" for i, label in enumerate(written))).data["k"]
    assert (column.labels, column.gaps.sum()) == (labels, gaps)


@pytest.mark.parametrize(("words", "numeric"), [(2, True), (3, False)])
def test_a_tenth_of_a_numeric_column_may_be_words(words, numeric):
    rows = [f"{i},{'lost' if 5 <= i < 5 + words else i}\n" for i in range(20)]
    table = read_text("x,y\n" + "".join(rows))
    assert table.data["y"].is_numeric == numeric
    assert table.data["y"].strays == (("lost",) if numeric else ())
    assert "“lost”" in table.data["y"].notes[0]


@pytest.mark.parametrize("name", ["", "id", "ID", "index", "row.names", "Unnamed: 0"])
def test_row_names(name):
    data = read_text(f"{name},x,y\n1,5,6\n2,7,8\n").data
    assert [column.is_metadata for column in data.columns] == [True, False, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n3,4,5\n6,7\n", "Row 3 has 3 cells"),
        ("x,y\n1,5,2,25\n2,5,4,25\n", "Row 2 has 4 cells.*decimal comma"),
        ("x,y\n1,5,2\n2,5,4\n", "Row 2 has 3 cells"),
        ("x y z\n1 2 3\n4 6\n7 8 9\n", "Row 3 has 2 cells"),
        ("k y z\na 2 3\nb 6\nc 8 9\n", "Row 3 has 2 cells"),
        ("x\ty\n1,234\t1\n2,345\t2\n", "row 2.*“1,234”"),
        ("x;y\n1.200;1\n2.500;2\n", "row 2.*“1.200”"),
        ("x;y\n1.5;1\n2,5;2\n1,234;3\n", "row 4.*“1,234”"),
        ("x,y\n1,2\n3,4\n\nu,v\n5,6\n7,8\n", "second table.*row 5"),
        ("x y k\n1 2 Iris a\n3 4 Iris b\n", "Row 2 has 4 cells"),
        ("x,1.5\n1,2\n3,4\n", "Row 1 mixes"),
    ],
)
def test_ambiguous_tables_name_the_cause(text, message):
    with pytest.raises(AmbiguousTable, match=message):
        read_text(text)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("x\ty\n1,234\t1\n", ReadOptions(decimal=","), [[1.234], [1]]),
        ("x\ty\n1,234\t1\n", ReadOptions(decimal="."), [[1234], [1]]),
        ("x;y\n1.200;1\n", ReadOptions(decimal=","), [[1200], [1]]),
        ("1,2\n3,4\n", ReadOptions(header=True), [[3], [4]]),
        ("x,y\n1,2\n3,4\n", ReadOptions(header=False), [[None, 1, 3], [None, 2, 4]]),
        ("1,5\n2,5\n", ReadOptions(separator=";"), [[1.5, 2.5]]),
        ("1:5\n2:6\n", ReadOptions(separator=":"), [[1, 2], [5, 6]]),
    ],
)
def test_options_overrule_the_guesses(text, options, expected):
    assert values(read_text(text, options)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("X = [1,2.5;3,4];", {"X1": [1, 3], "X2": [2.5, 4]}),
        ("% data\nX = [1 -2 % first\n 3 4e1];", {"X1": [1, 3], "X2": [-2, 40]}),
        ("X = [1 2 3; 4 5 6]';", {"X1": [1, 2, 3], "X2": [4, 5, 6]}),
        ("X = [1,2;3,4]; g = [1,2];", {"X1": [1, 3], "X2": [2, 4], "g": [1, 2]}),
        (
            "X = [1 2 3; 4 5 6];\nk = 2;\ng = {'a','b','a'};",
            {"X1": [1, 2, 3], "X2": [4, 5, 6], "g": list("aba")},
        ),
        ("x = [1 2 ...\n 3];\ny = [4;NaN;6];", {"x": [1, 2, 3], "y": [4, None, 6]}),
        ("[[1, 2], [3, 4]]", {"x1": [1, 3], "x2": [2, 4]}),
        ("[[1. 2.]\n [3. 4.]]", {"x1": [1, 3], "x2": [2, 4]}),
        ("array([[1, 2],\n       [3, 4]])", {"x1": [1, 3], "x2": [2, 4]}),
        (
            "import numpy as np\nd = np.array([(1, True), (np.nan, False),])",
            {"d1": [1, None], "d2": ["True", "False"]},
        ),
        ("x = [1, 2,\n     3, 4]\ny = [5, 6, 7, 8]", {"x": [1, 2, 3, 4], "y": [5, 6, 7, 8]}),
        ("X = [1, 2,\n     3, 4];", {"X1": [1, 3], "X2": [2, 4]}),
        ('[["x", "y"], [1, 2], [3, 4]]', {"x": [1, 3], "y": [2, 4]}),
        ('x <- c(1, 2)\ng <- c("a", "b")', {"x": [1, 2], "g": ["a", "b"]}),
    ],
)
def test_matrices(text, expected):
    table = read_text(text)
    assert dict(zip(table.data.names, values(table), strict=True)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (" \n\n", "empty"),
        ("x,y\n", "no rows"),
        ('x,y\n1,2\n3,"a\n4,b\n', "quote opens in row 3"),
        ('x,k\n1,"a\n2,b\n3,"c\n4,d\n', "quote opens in row 2"),
        ("X =\n\n   1.0e+03 *\n\n   1.0   2.5\n", "scaled"),
        ("X = [1 2; 3]", "Row 2 of “X” has 1 value"),
        ("X = [1 2; 3 4", "never closed"),
        ("X = [1 2; 3 pi]", "“pi”"),
        ("X = [1 2; 3 4]; g = [1 2 3];", "do not make one table"),
        ("[[1 2]\n ...\n [3 4]]", "Print all of it"),
        ('[{"x": 1}]', "JSON"),
        ("@relation r\n@attribute x real\n@data\n{0 1}\n", "sparse"),
        (",".join("1" * 1_001), "1,001 columns"),
    ],
)
def test_bad_text_names_the_cause(text, message):
    with pytest.raises(DataError, match=message):
        read_text(text)


@pytest.mark.parametrize(
    ("text", "length", "expected"),
    [
        ("g = [1,2];", None, ("g", [1, 2])),
        ("1, 2, 1", None, ("x1", [1, 2, 1])),
        ("mass\r\n1,5\r\n\r\n3\r\n", 3, ("mass", [1.5, None, 3])),
        ("1,5\n2\n3,25\n", 3, ("x1", [1.5, 2, 3.25])),
        ("a\nb\nb\n", 3, ("x1", ["a", "b", "b"])),
        ("kind\ngroup 1\ngroup 2\n", 2, ("kind", ["group 1", "group 2"])),
        ("X = [1,2;3,4];", 2, None),
        ("1,2\n3,4\n", 2, None),
        ("x\ty\n1\t2\n", 1, None),
        ("1 2\n3 4\n", 2, None),
        ("hello", 1, None),
    ],
)
def test_vectors(text, length, expected):
    column = read_vector(text, length)
    assert (column and (column.name, cells(column))) == expected


def test_typed_cells():
    assert [parse_cell(text) for text in (" 1.5 ", "1,5", "−2e3", "1.234", "1,234.5")] == [
        1.5,
        1.5,
        -2e3,
        1.234,
        1234.5,
    ]
    assert all(math.isnan(parse_cell(text)) for text in ("", "NA", "?"))
    for text in ("abc", "inf", "1e999", "1_0", "1,234"):
        with pytest.raises(DataError):
            parse_cell(text)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *[(code, "Länge;合格") for code in ("utf-8", "utf-8-sig", "utf-16", "utf-32")],
        *[(code, "Länge;Größe") for code in ("utf-16-le", "utf-16-be", "cp1252")],
        ("cp1252", "durée;température (°C)"),
        ("cp1251", "длина листа;масса образца"),
        ("shift_jis", "がくの長さ;花びらの幅"),
        ("gbk", "学习时间;考试成绩"),
    ],
)
def test_encodings(tmp_path, encoding, names):
    path = tmp_path / "table.csv"
    path.write_text(f"{names}\r\n1,5;2\r\n2,5;4\r\n", encoding=encoding, newline="")
    table = read_table(path)
    assert table.data.names == tuple(names.split(";"))
    assert values(table) == [[1.5, 2.5], [2, 4]]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_come_late(tmp_path, encoding):
    path = tmp_path / "table.csv"
    path.write_text("x,k\n" + "1,plain\n" * 40_000 + "2,größer als üblich\n", encoding=encoding)
    assert read_table(path).data["k"].labels == ("größer als üblich", "plain")


def test_unreadable_files_name_the_cause(tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "junk").write_bytes(np.random.default_rng(0).bytes(5_000))
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    causes = {"none": "no file", "": "folder", "empty": "empty", "junk": "neither text", "huge": "500 MB"}
    for name, cause in causes.items():
        with pytest.raises(DataError, match=cause):
            read_table(tmp_path / name)


def test_too_many_rows(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    assert len(read_text("x,y\n" + "1,2\n" * 10).data) == 10
    with pytest.raises(DataError, match="more than 10 rows"):
        read_text("x,y\n" + "1,2\n" * 11)


@pytest.mark.parametrize(("decimal", "suffix"), [(".", ""), (",", ""), (",", " €")])
def test_numbers_are_correctly_rounded(decimal, suffix):
    random = np.random.default_rng(0)
    numbers = random.normal(size=3_000) * 10.0 ** random.integers(-300, 300, 3_000)
    texts = [*map(repr, numbers.tolist()), "0.1000000000000000055511151231257827", "9007199254740993.0000001"]
    table = read_text("x;y\n" + "".join(f"{text.replace('.', decimal)}{suffix};1\n" for text in texts))
    assert values(table)[0] == [float(text) for text in texts]


@pytest.fixture
def long_file(tmp_path, monkeypatch):
    """Many blocks, with a line break in a cell and the surprises far below the top."""
    monkeypatch.setattr(textfiles, "_CHUNK_SIZE", 5_000)
    rows = [f'{i},{i % 7}.5,"one\nlabel",name {i}\n' for i in range(3_000)]
    rows[2_000] = "2000,lost,OTHER,name 2000,,\n"
    rows[2_500] = '"2,500",NA,other,name 2500\n'
    path = tmp_path / "long.csv"
    path.write_text("n,y,k,name\n" + "".join(rows))
    return path


def test_blocks_join_into_one_table(long_file):
    fractions = []
    data = read_table(long_file, on_progress=fractions.append).data
    assert data["n"].values.tolist() == list(range(3_000))
    assert np.flatnonzero(data["y"].gaps).tolist() == [2_000, 2_500]
    assert data["k"].labels == ("one\nlabel", "OTHER")
    assert cells(data["name"]) == [f"name {i}" for i in range(3_000)]
    assert fractions == sorted(fractions)
    assert len(fractions) > 10
    assert fractions[-1] == 1


def test_an_error_far_down_names_its_row(long_file):
    long_file.write_text(long_file.read_text().replace("name 2900\n", "name,2900\n"))
    with pytest.raises(AmbiguousTable, match="Row 2902 has 5 cells"):
        read_table(long_file)


def test_a_preview_reads_only_the_top(long_file):
    long_file.write_text(long_file.read_text() + '1,2,"never closed')
    assert values(read_table(long_file, max_rows=3))[0] == [0, 1, 2]


def test_the_watcher_cancels_by_raising(long_file):
    def cancel(fraction):
        if fraction > 0.3:
            raise KeyError

    with pytest.raises(KeyError):
        read_table(long_file, on_progress=cancel)
