from tests.scenes import sample


def test_the_matrix_names_its_rows_its_columns_and_what_it_counts(window, show):
    show(sample("Iris"))
    description = window.results.confusion.accessibleDescription()
    assert description.startswith("(training rows); actual setosa, predicted setosa: 50; ")


def test_a_chip_tells_the_count_from_a_class_that_is_a_number(window, show):
    show(sample("Fifteen points"))
    assert [chip.text() for chip in window.classes.chips[:2]] == ["1 (n = 8)", "2 (n = 7)"]
