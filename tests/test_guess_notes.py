import json

from linviz.fit_command import fit_command

TABLE = "a,b,c,ill,site\n" + "".join(
    f"{n * 0.7},{n * n % 11}.5,{n % 13}.1,{n % 2},{'pq'[n % 3 > 0]}\n" for n in range(30)
)


def notes(tmp_path, capsys, *arguments):
    (tmp_path / "t.csv").write_text(TABLE)
    assert fit_command([str(tmp_path / "t.csv"), "--json", *arguments]) == 0
    return json.loads(capsys.readouterr().out)["notes"]


def test_the_command_says_what_it_guessed_and_what_else_it_could_have_picked(tmp_path, capsys):
    assert notes(tmp_path, capsys) == [
        "No --target was given, so “site” is predicted. It could also be “ill”.",
        "No --features were given, so the fit uses “a”, “b”. It could also use “c”, “ill”.",
    ]


def test_columns_that_were_named_get_no_note(tmp_path, capsys):
    assert notes(tmp_path, capsys, "--target", "ill", "--features", "a") == []
    assert notes(tmp_path, capsys, "--formula", "ill ~ a") == []


def test_a_likelier_outcome_that_needs_a_regression_is_named(tmp_path, capsys):
    (tmp_path / "t.csv").write_text(TABLE.replace("c,", "target,", 1))
    assert fit_command([str(tmp_path / "t.csv")]) == 0
    assert "numbers in “target”, give it as --target with --model regression" in capsys.readouterr().out
