"""One function for each of the command's verbs."""

from __future__ import annotations

import operator
import warnings
from collections.abc import Callable, Hashable, Iterable
from os import PathLike
from typing import TYPE_CHECKING, Any, TypedDict

from . import _native
from ._errors import InputError, RulesWarning
from ._numbers import parsed, shown
from ._report import read
from ._reports import Comparison, Law, Proof, Quotient, Searched, Solution, Tally, Verification
from ._table import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

Rules = str | PathLike[str] | Iterable[str | PathLike[str]]


class Limits(TypedDict, total=False):
    """Seconds (`math.inf` for no limit) and bytes that a request may use."""

    time: float | None
    memory: int | None


class Settings(Limits, total=False):
    """The keywords that the requests share. In `rules`, a string is the text of rules and a path names a file."""

    rules: Rules
    misere: bool
    threads: int | None
    read_files: bool


def _context(
    rules: Rules = (),
    misere: bool = False,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
    read_files: bool = False,
) -> _native.Context:
    texts = [rules] if isinstance(rules, str | PathLike) else list(rules)
    return _native.Context(texts, misere, time, _natural("memory", memory), _natural("threads", threads), read_files)


def _natural(name: str, number: int | None) -> int | None:
    """Floats are refused, since one as large as `1e23` is not the number that it was written as."""
    if number is not None and operator.index(number) < 0:
        raise InputError(f"`{name}` is negative ({shown(operator.index(number))})")
    return number


def _warned(fields: dict[str, Any]) -> dict[str, Any]:
    for message in fields.pop("warnings"):
        warnings.warn(message, RulesWarning, stacklevel=3)
    return fields


def solve(
    position: str,
    *,
    winner: bool = False,
    all: bool = False,
    count: bool = False,
    distinct: bool = False,
    explain: bool = False,
    proved: bool = False,
    genus: bool = False,
    form: bool = False,
    draws: bool = False,
    **settings: Unpack[Settings],
) -> Solution:
    """Give a position's winner, its value and a winning move.

    `winner` asks only who wins and how, which is often far quicker. `all` lists the winning moves and `count` counts
    them; `distinct` merges those that leave the same components. `explain` shows the work, and `proved` refuses to rest
    on a conjecture. `genus` and `form` add the genus and the misère canonical form. With `draws`, which goes with none
    of the others, play may loop and may be a draw.
    """
    flags = winner, all, count, distinct, explain, proved
    if not draws:
        return read(Solution, _warned(_context(**settings).solve(position, flags, (genus, form))))
    if any(flags) or genus or form:
        raise InputError("`draws` goes with no other keyword of `solve`")
    return read(Solution, _warned(_context(**settings).outcome(position)))


def table(
    family: str = "",
    *,
    to: int | None = None,
    winner: bool = False,
    lost: bool = False,
    checkpoint: str | PathLike[str] | None = None,
    genus: bool = False,
    draws: bool = False,
    **settings: Unpack[Settings],
) -> Table:
    """Tabulate a family's values or winners, with the variables that have no clause running from 0 to `to`.

    `genus` gives each member's genus. With `draws` play may loop, and a table of winners has 2 for a draw.
    """
    native = _context(**settings).table(family, _natural("to", to), (winner, lost, genus, draws), checkpoint)
    return Table(_table=native, **_warned(native.fields()))


def quotient(family: str = "", *, to: int | None = None, **settings: Unpack[Settings]) -> Quotient:
    """Find and certify a family's misère quotient. At a limit, give that of the members before it."""
    fields = _warned(_context(**settings).quotient(family, _natural("to", to)))
    return read(Quotient, fields | {"map": {_key(point): image for point, image in fields["map"].items()}})


def _key(point: str) -> Any:
    """One variable is a key as it is, and several are a tuple."""
    values = _hashable(parsed(f"[{point}]"))
    return values[0] if len(values) == 1 else values


def _hashable(value: Any) -> Any:
    return tuple(map(_hashable, value)) if isinstance(value, list | tuple) else value


def compare(left: str, right: str, *, to: int | None = None, **settings: Unpack[Settings]) -> Comparison:
    """Tell whether two positions are equal in every sum, or where two families part."""
    return read(Comparison, _warned(_context(**settings).compare(left, right, _natural("to", to))))


def find(
    family: str = "",
    *,
    to: int | None = None,
    winner: bool = False,
    value: bool = False,
    **settings: Unpack[Settings],
) -> Law:
    """Find the simplest law for a family's value, or failing that for its winner, or raise `NoLawError`.

    `winner` or `value` asks for only that kind of law.
    """
    native = _context(**settings).find(family, _natural("to", to), winner, value)
    return read(Law, _warned(native.fields()) | {"_law": native})


def check(
    family: str = "", *, law: str | Law | None = None, to: int | None = None, **settings: Unpack[Settings]
) -> Verification:
    """Hold a law, by default the game's own, against the rules, and report the least counterexample."""
    text = law.law if isinstance(law, Law) else law
    return read(Verification, _warned(_context(**settings).check(family, _natural("to", to), text)))


def prove(
    family: str = "",
    *,
    law: str | Law | None = None,
    winner: bool = False,
    explain: bool = False,
    strategy: bool = False,
    lean: bool = False,
    **settings: Unpack[Settings],
) -> Proof:
    """Prove a law for the whole family: the given one, the game's own, or one that is found.

    `strategy` adds the winning move as a formula, and `lean` the proof as a file for Lean 4.
    """
    text = law.law if isinstance(law, Law) else law
    return read(Proof, _warned(_context(**settings).prove(family, text, (winner, explain, strategy, lean))))


def count(
    family: str = "",
    *,
    to: int | None = None,
    copies: int | None = None,
    mod: int | None = None,
    sum: str | None = None,
    **settings: Unpack[Settings],
) -> Tally:
    """Count the members, or the ordered sums of `copies` members, that each player wins, modulo `mod`.

    `sum` is an expression in the variables, which is added up over each player's wins.
    """
    numbers = _natural("to", to), _natural("copies", copies), _natural("mod", mod)
    return read(Tally, _warned(_context(**settings).count(family, numbers, sum)))


def search(options: Callable[[Any], Iterable[Any]], *positions: Hashable, **limits: Unpack[Limits]) -> Searched:
    """Solve a sum of positions, under normal play, of the game whose options a function yields.

    A position is anything hashable. An option is a position, or a list of positions for their sum.
    """
    return Searched(*_context(**limits).search(options, positions))
