"""The answers to requests. `_fields.py` declares the attributes that are keys of the command's JSON.

Here each class gets its methods, and any attribute that only Python has.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from . import _fields, _native
from ._fields import Player
from ._report import Report
from ._stored import StoredLaw


class Solution(_fields.Solution):
    """The winner, the value unless only the winner is known, and a winning move."""

    winner: Player | Literal["draw"]  # type: ignore[assignment]


@dataclass(frozen=True, repr=False)
class Quotient(_fields.Quotient):
    """A misère quotient. An element is a word such as `ab^2`, and `map` gives one for each member's variables.

    Without a period it is the quotient of the members in `map`. If a limit ended the work, `limit` is its message.
    """

    map: dict[Any, str]
    limit: str | None


class Comparison(_fields.Comparison):
    """Whether two positions or families are equal. It is true if so.

    If not, `at` is where two families part. Under normal play `values` are the two values, and under misère play
    `winners` win the two beside the position `witness`.
    """

    def __bool__(self) -> bool:
        return self.equal


@dataclass(frozen=True, repr=False)
class Law(_fields.Law):
    """A formula for a family's value or winner. Call it with the variables, in order."""

    variables: list[str]
    _law: _native.Law | StoredLaw = field(compare=False)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_law": self._law if isinstance(self._law, StoredLaw) else StoredLaw(self._law)}

    def __call__(self, *arguments: int | Sequence[int] | str) -> int:
        """The value, or for a law of the winner whether the first player wins."""
        first_wins, value = self._law.at(arguments)
        return first_wins if value is None else value

    def emit(self, language: Literal["cpp", "python", "rust"]) -> str:
        """The source of a self-contained function named `law`."""
        return self._law.emit(language)


class Verification(_fields.Verification):
    """Whether a law agrees with the rules. It is true if so."""

    def __bool__(self) -> bool:
        return self.holds


class Proof(_fields.Proof):
    """Whether a law is proved. It is true if so. `holds` is `None` if the law is undecided, and `obstacle` says why."""

    def __bool__(self) -> bool:
        return self.holds is True


@dataclass(frozen=True, repr=False)
class Tally(_fields.Tally):
    """How many positions each player wins."""

    notes: list[str]


@dataclass(frozen=True, repr=False)
class Searched(Report):
    """The value of a sum and, unless that is 0, the index of a component and the positions to replace it with."""

    value: int
    move: tuple[int, list[Any]] | None

    @property
    def winner(self) -> Player:
        """Who wins with best play."""
        return "first" if self.value else "second"


class Surveyed(_fields.Surveyed):
    """What is known of one code. The period and its certainty are `None` if none was found.

    Under misère play, `order` and `lost` are the sizes of the quotient of the heaps and of its P-portion.
    """


class Verified(_fields.Verified):
    """Whether the heaps from `start` to `to`, of a checkpoint's `heaps`, follow from those before. It is true if so."""

    def __bool__(self) -> bool:
        return self.holds
