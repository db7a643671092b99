"""`linviz fit --resamples`."""

import json

import numpy as np
import pytest

from linviz.fit_command import fit_command
from linviz.solver import bootstrap

X = np.arange(30.0)
Y = 2 * X + 5 * np.cos(X)


@pytest.fixture
def run(tmp_path, capsys):
    rows = [f"{x},{y},{'abc'[int(x) % 3]},{'rare' if x == 4 else 'usual'}" for x, y in zip(X, Y, strict=True)]
    (tmp_path / "t.csv").write_text("\n".join(["x,y,kind,group", *rows]))

    def run(formula, *words, status=0):
        assert fit_command([str(tmp_path / "t.csv"), "--formula", formula, *words]) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out) if "--json" in words else printed.out

    return run


def test_the_json_sums_up_the_resamples_of_the_seed(run):
    words = "--model", "regression", "--resamples", "200", "--seed", "7", "--level", "0.9", "--json"
    report, rows = run("y ~ x", *words)["bootstrap"], bootstrap(X, Y, "regression", 200, seed=7)
    assert (report["resamples"], report["failed"]) == (200, 0)
    np.testing.assert_allclose(report["standard_errors"], rows.std(axis=0, ddof=1))
    np.testing.assert_allclose([report["low"], report["high"]], np.percentile(rows, [5, 95], axis=0))
    assert run("y ~ x", "--model", "regression", "--json")["bootstrap"] is None


def test_a_rare_level_leaves_no_interval(run):
    report = run("y ~ x + group", "--model", "regression", "--resamples", "100", "--json")
    assert 20 < report["bootstrap"]["failed"] < 55
    assert report["bootstrap"]["low"] is report["bootstrap"]["high"] is None
    assert f"{report['bootstrap']['failed']} lost a level" in " ".join(report["notes"])


def test_a_penalised_range_is_called_a_spread(run):
    plain = run("y ~ x - 1", "--model", "regression", "--resamples", "50").partition("Bootstrap, 50")[2]
    assert "95% low" in plain
    assert "intercept" not in plain
    assert "95% spread" in run("y ~ x", "--model", "regression", "--l2", "1", "--resamples", "50")


def test_each_class_has_a_row_and_the_table_has_contrasts(run):
    assert np.shape(run("kind ~ x", "--resamples", "20", "--json")["bootstrap"]["low"]) == (3, 2)
    assert len(run("kind ~ x", "--resamples", "20").partition("Bootstrap")[2].splitlines()) == 2 + 4


def test_bad_uses_are_refused(run):
    assert "from 1 to" in run("kind ~ x", "--resamples", "0", status=2)
    assert "neither" in run("kind ~ x", "--resamples", "5", "--code", "numpy", status=2)
