"""Results that travel between processes, hold huge numbers, or take long to use."""

import multiprocessing
import pickle
import signal
from concurrent.futures import ProcessPoolExecutor
from decimal import Decimal

import pytest

import sprague

HALF = "game half(n): move half(n - k) for k in 1..=n/2"


def copied(result):
    return pickle.loads(pickle.dumps(result))


@pytest.mark.parametrize(
    ("family", "keywords"),
    [("", {"rules": HALF}), ("kayles", {}), ("kayles", {"winner": True}), ("wythoff", {"winner": True})],
)
def test_a_pickled_law_says_the_same(family, keywords):
    law = sprague.find(family, **keywords)
    copy = copied(law)
    for number in [*range(100), 10**18 + 3]:
        arguments = [number, 2 * number][: len(law.variables)]
        assert repr(copy(*arguments)) == repr(law(*arguments))
    again = copied(copy)
    assert again == law
    assert again.emit("rust") == law.emit("rust")
    with pytest.raises(sprague.InputError):
        again.emit("cobol")


@pytest.mark.parametrize(
    "family",
    [
        "wythoff(x, y) for x in 0..=5 for y in x..=5",
        "nim(2 ** k) for k in 60..=70",
        "moore(xs, k) for xs in partitions(4) for k in 1..=2",
        "nim(n) for n in []",
    ],
)
def test_a_pickled_table_holds_the_same(family):
    table = sprague.table(family)
    copy = copied(copied(table))
    assert (list(copy), copy.values, repr(copy)) == (list(table), table.values, repr(table))
    for variable in [None, *table.variables]:
        assert copy.to_numpy(variable).dtype == table.to_numpy(variable).dtype
        assert copy.to_numpy(variable).tolist() == table.to_numpy(variable).tolist()


def test_laws_and_tables_come_back_from_a_pool():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(sprague.table, "kayles", to=5).result().values == [0, 1, 2, 3, 1, 4]
        assert pool.submit(sprague.find, rules=HALF).result()(10**18) == 5 * 10**17


def test_huge_values_are_shown():
    digits = str(Decimal(2**20000))
    table = sprague.table("nim(2 ** k) for k in [20000]")
    assert digits in repr(table)
    assert digits in table._repr_html_()
    assert digits in repr(sprague.check("nim(n)", law="2 ** 20000", to=1).counterexample)
    assert sprague.count("nim(n)", to=1, sum="-(3 ** 20000)").first_sum == -(3**20000)
    assert list(sprague.table("nim(len(xs)) for xs in [[2 ** 20000, -1]]")) == [([2**20000, -1], 2)]


def test_a_signal_stops_a_law():
    endless = sprague._native.Law("sum(k * k % 3 for k in 0..=n)", ["n"], False)
    usual = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            endless.at([10**18])
    finally:
        signal.signal(signal.SIGALRM, usual)
    assert caught.value.__context__ is None
