"""The requests about a `problem` in the rules, which the command makes with `judge`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from . import _native
from ._errors import InputError
from ._fields import Certainty
from ._report import Printed, read
from ._requests import Settings, _context, _natural, _warned

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, repr=False)
class Judged(Printed):
    """An output, an input or a program, in `text`, and the weakest certainty of anything that it rests on."""

    certainty: Certainty
    explanation: str | None


@dataclass(frozen=True, repr=False)
class Stressed(Printed):
    """How many inputs a solution passed, and the shrunk `input` of its first failure. It is true if there is none."""

    certainty: Certainty
    passed: int
    input: str | None
    expected: str | None
    got: str | None

    def __bool__(self) -> bool:
        return self.input is None


@dataclass(frozen=True, repr=False)
class Packaged(Printed):
    """A setter's package: the text of each of its `files`, by path."""

    certainty: Certainty
    files: dict[str, str]


def judge(input: str | bytes, *, explain: bool = False, proved: bool = False, **settings: Unpack[Settings]) -> Judged:
    """Turn an input of the problem into its output. `explain` adds each position's value and move.

    `proved` refuses an answer that would rest on a conjecture.
    """
    data = input.encode() if isinstance(input, str) else input
    return read(Judged, _warned(_native.judge(_context(**settings).proved(proved), data, explain)))


def submission(
    language: Literal["cpp", "python", "rust"], *, proved: bool = False, **settings: Unpack[Settings]
) -> Judged:
    """Write a whole program that solves the problem for every input within its limits, its time and its memory."""
    return read(Judged, _warned(_native.submission(_context(**settings).proved(proved), language)))


def generate(
    *, seed: int = 0, lost: float = 0.5, size: Literal["small", "max"] = "max", **settings: Unpack[Settings]
) -> Judged:
    """Make a valid input, in which the share `lost` of the positions is won by the second player."""
    if size not in ("small", "max"):
        raise InputError(f'`size` must be "small" or "max", not {size!r}')
    _natural("seed", seed)
    return read(Judged, _warned(_native.generate(_context(**settings), seed, lost, size == "small")))


def stress(solution: Callable[[str], object], *, seed: int = 0, **settings: Unpack[Settings]) -> Stressed:
    """Hold a function from input to output against the problem, and shrink the first input on which it fails."""
    _natural("seed", seed)
    return read(Stressed, _warned(_native.stress(_context(**settings), solution, seed)))


def validate(input: str | bytes, **settings: Unpack[Settings]) -> None:
    """Raise `InputError`, with the line and the cause, unless an input keeps to the limits and the plain layout."""
    _native.validate(_context(**settings), input.encode() if isinstance(input, str) else input)


def package(
    name: str,
    *,
    judge: Literal["icpc", "polygon", "oj"] = "icpc",
    samples: Iterable[tuple[str, str]] = (),
    seed: int = 0,
    proved: bool = False,
    **settings: Unpack[Settings],
) -> Packaged:
    """Make tests, answers, a solution, a validator and a statement. A sample is an input and its output."""
    if judge not in ("icpc", "polygon", "oj"):
        raise InputError(f'`judge` must be "icpc", "polygon" or "oj", not {judge!r}')
    _natural("seed", seed)
    fields = _native.package(_context(**settings).proved(proved), name, judge, list(samples), seed)
    return read(Packaged, _warned(fields))
