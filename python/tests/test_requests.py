"""The package, as a user calls it."""

import doctest
import itertools
import math
import signal
import threading
import time
from pathlib import Path

import numpy
import pytest

import sprague

HALF = "game half(n): move half(n - k) for k in 1..=n/2"


def kayles(pins):
    for rest in range(max(pins - 2, 0), pins):
        for left in range(rest // 2 + 1):
            yield [left, rest - left]


def test_the_documented_examples_run():
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8").replace("```", "")
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0))
    assert outcome.attempted > 0
    assert outcome.failed == 0


def test_every_winning_move_leaves_a_lost_position():
    solution = sprague.solve("kayles(11) + quarry(4, 3)", all=True, count=True)
    assert solution.winning_moves == len(solution.moves) > 0
    assert {sprague.solve(move.after).winner for move in solution.moves} == {"second"}


def test_coin_moves_name_their_cells():
    assert sprague.solve('tails(block, "HHH/TTH")').move.cells == [(2, 1), (2, 2)]


def test_rules_come_from_text_and_files(tmp_path):
    path = tmp_path / "half.game"
    path.write_text(HALF)
    assert sprague.solve("half(ten)", rules=[path, "def ten = 10"]).value == 5


def test_positions_read_files_only_when_allowed(tmp_path):
    (tmp_path / "position").write_text("nim(6)")
    position = f'@"{tmp_path / "position"}"'
    assert sprague.solve(position, read_files=True).value == 6
    with pytest.raises(sprague.InputError):
        sprague.solve(position)


def test_misere_gives_only_the_winner():
    solution = sprague.solve("nim(1)", misere=True)
    assert (solution.winner, solution.value) == ("second", None)


def test_arrays_agree_with_rows():
    table = sprague.table("wythoff", to=30)
    columns = [table.to_numpy("x"), table.to_numpy("y"), numpy.asarray(table)]
    assert {column.dtype for column in columns} == {numpy.dtype("int64")}
    assert list(zip(*columns, strict=True)) == list(table)
    assert len(table) == 31 * 31


def test_large_values_and_lists_stay_exact():
    assert list(sprague.table("block(i, i) for i in [2, 100]").to_numpy()) == [4, 2**198]
    assert list(sprague.table("staircase(xs) for xs in [[1], [2, 3]]").to_numpy("xs")) == [[1], [2, 3]]
    assert list(sprague.table("nim(n) for n in [2 ** 63]")) == [(2**63, 2**63)]


def test_a_law_and_its_emitted_code_agree_with_the_table():
    law, emitted = sprague.find("kayles"), {}
    exec(law.emit("python"), emitted)
    assert (
        [law(n) for n in range(201)]
        == [emitted["law"](n) for n in range(201)]
        == sprague.table("kayles", to=200).values
    )
    assert sprague.check("kayles", law=law, to=200)


def test_a_law_of_the_winner_gives_booleans():
    law = sprague.find("subtract([1, 2], n)", winner=True)
    assert law(3) is False
    assert law(4) is True


def test_notebook_forms_are_short_and_escaped():
    assert "-&gt;" in sprague.solve("nim(3)")._repr_html_()
    page = sprague.table("nim(n)", to=10_000)._repr_html_()
    assert "10001 rows" in page
    assert page.count("<tr>") < 30


def test_errors_carry_the_commands_messages():
    with pytest.raises(sprague.InputError, match="did you mean `quarry`"):
        sprague.solve("quary(1, 2)")
    with pytest.raises(sprague.LimitError, match="time limit"):
        sprague.table("grundy", to=10**8, time=0.05)
    with pytest.raises(sprague.NoLawError):
        sprague.find("grundy", to=3000, time=1)


@pytest.mark.parametrize(
    "keywords", [{"to": -1}, {"to": 1e3}, {"time": 0}, {"time": math.nan}, {"threads": 0}, {"rule": ""}]
)
def test_faulty_keywords_are_refused(keywords):
    with pytest.raises((sprague.InputError, TypeError)):
        sprague.table("nim(n) for n in 0..=3", **keywords)


def test_slips_in_the_rules_are_warnings():
    with pytest.warns(sprague.RulesWarning, match="outside its domain"):
        sprague.solve("g(3)", rules="game g(n): move g(n - 1) + g(n - 2)")


def test_another_thread_runs_during_native_work_and_can_interrupt_it():
    # The timer can fire only while the lock is released. Were the signal ignored, the limit would be reached.
    start = time.monotonic()
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        sprague.table("grundy", to=10**9, time=60)
    assert time.monotonic() - start < 60
    assert sprague.solve("nim(3)").value == 3


def test_a_function_agrees_with_the_catalogue():
    assert [sprague.search(kayles, pins).value for pins in range(30)] == sprague.table("kayles", to=29).values
    index, left = sprague.search(kayles, 11, 7).move
    assert sprague.search(kayles, *left, (7, 11)[index]).winner == "second"


def test_a_function_may_play_deep():
    assert sprague.search(lambda n: [n - 1] if n else [], 20_001).value == 1


def test_a_faulty_function_is_reported():
    with pytest.raises(ZeroDivisionError):
        sprague.search(lambda n: [n - 1, 1 // n - 1], 3)
    with pytest.raises(TypeError, match="unhashable"):
        sprague.search(lambda n: [{n}], 3)
    with pytest.raises(sprague.InputError, match="'loop'"):
        sprague.search(lambda position: [position], "loop")
    with pytest.raises(sprague.LimitError):
        sprague.search(lambda n: itertools.repeat([]), 1, time=0.1)
