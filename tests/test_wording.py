import pytest

from linviz.wording import plural


@pytest.mark.parametrize(("count", "expected"), [(0, "0 rows"), (1, "1 row"), (1200, "1,200 rows")])
def test_plural_chooses_a_whole_message(count, expected):
    assert plural(count, "{count} row", "{count} rows") == expected


def test_braces_in_a_users_text_stay_text():
    assert plural(1, "{name} has {count} gap.", "{name} has {count} gaps.", name="{x}") == "{x} has 1 gap."
