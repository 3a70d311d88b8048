"""The keywords and attributes that docs/python.md lists, where its examples do not show them."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest

import sprague

THREE = "game g(n): move g(n - k) for k in 1..=3"


def test_solving(tmp_path):
    solution = sprague.solve("nim(4) + nim(1)", all=True, count=True, distinct=True, explain=True, proved=True)
    assert isinstance(solution, sprague.Solution)
    assert (solution.winner, solution.value, solution.certainty, solution.winning_moves) == ("first", 5, "proved", 1)
    assert isinstance(solution.explanation, str)
    assert isinstance(solution.notes, list)
    move = solution.move
    assert isinstance(move, sprague.Move)
    assert solution.moves == [move]
    assert [sprague.solve(position).value for position in (move.component, move.to, move.after)] == [4, 1, 0]

    path = tmp_path / "three.game"
    path.write_text(THREE)
    limits = sprague.Limits(time=math.inf, memory=2**30)
    settings = sprague.Settings(rules=[path, "def five = 5"], misere=True, threads=1, read_files=False, **limits)
    assert sprague.solve("g(five)", **settings).winner == "second"


def test_tables(tmp_path):
    table = sprague.table("kayles(n)", to=5, winner=False, checkpoint=tmp_path / "saved")
    assert isinstance(table, sprague.Table)
    assert (table.variables, table.of, table.certainty, len(table)) == (["n"], "value", "proved", 6)
    assert table.values == table.to_numpy().tolist() == numpy.asarray(table).tolist() == [0, 1, 2, 3, 1, 4]
    assert table.to_numpy("n").dtype == numpy.int64
    assert list(table)[5] == (5, 4)
    assert sprague.table(rules=THREE, to=2, winner=True).values == [0, 1, 1]


def test_laws():
    law = sprague.find("g(n)", rules=THREE, to=1000, winner=False)
    assert isinstance(law, sprague.Law)
    assert (law(10**18 + 2), law.variables, law.of) == (2, ["n"], "value")
    assert law.certainty in ("proved", "conjectured")
    assert isinstance(law.evidence, str)
    assert (law.period, law.preperiod, law.saltus) in [(4, 0, 0), (None, None, None)]
    assert all("law(" in law.emit(language) for language in ("cpp", "python", "rust"))
    assert sprague.check(rules=THREE, law=law, to=50)
    assert sprague.check(rules=THREE, law=law.law, to=50).holds

    verification = sprague.check("kayles", law="n", to=20)
    assert isinstance(verification, sprague.Verification)
    assert not verification
    assert isinstance(verification.evidence, str)
    assert isinstance(verification.counterexample, sprague.Counterexample)


def test_counts_searches_and_surveys():
    tally = sprague.count("nim(n)", to=3, copies=2, mod=7)
    assert isinstance(tally, sprague.Tally)
    assert (tally.first, tally.second, tally.certainty) == (12 % 7, 4, "proved")
    assert isinstance(tally.notes, list)

    searched = sprague.search(range, 1, 4, time=30, memory=2**30)
    assert isinstance(searched, sprague.Searched)
    assert (searched.value, searched.move, searched.winner) == (5, (1, [1]), "first")

    with ThreadPoolExecutor(1) as executor:
        _, row = sprague.survey(["0.07", "0.77"], to=1000, executor=executor, time=30)
    assert isinstance(row, sprague.Surveyed)
    assert (row.code, row.period, row.preperiod, row.saltus, row.certainty) == ("0.77", 12, 71, 0, "proved")
    assert row.max == 8
    assert isinstance(row.heaps, int)
    assert isinstance(row.last_rare, int | None)


def test_errors():
    assert all(issubclass(kind, sprague.Error) for kind in (sprague.InputError, sprague.LimitError, sprague.NoLawError))
    assert issubclass(sprague.InputError, ValueError)
    assert issubclass(sprague.RulesWarning, Warning)
    with pytest.raises(sprague.InputError):
        sprague.solve("nim(")
    with pytest.raises(sprague.LimitError):
        sprague.table("grundy", to=10**9, time=0.01)
