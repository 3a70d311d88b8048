"""Generated from the Rust reports by `BLESS=1 cargo test --lib declarations`. Do not edit."""

# isort: skip_file
from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from ._report import Printed, Report


Certainty = Literal["proved"] | Literal["conjectured"]


@dataclass(frozen=True, repr=False)
class Comparison(Printed):
    equal: bool
    certainty: Certainty
    at: dict[str, Any] | None
    values: tuple[int, int] | None
    witness: str | None
    winners: tuple[Player, Player] | None
    notes: list[str]


@dataclass(frozen=True, repr=False)
class Counterexample(Report):
    at: dict[str, Any]
    expected: Any
    got: Any
    options: list[ValuedOption] = field(repr=False)


@dataclass(frozen=True, repr=False)
class Law(Printed):
    law: str
    of: Quantity
    lost: str | None
    certainty: Certainty
    evidence: str
    period: int | None
    preperiod: int | None
    saltus: int | None


@dataclass(frozen=True, repr=False)
class Mismatch(Report):
    heap: int
    expected: int
    got: int


@dataclass(frozen=True, repr=False)
class Move(Printed):
    component: str = field(metadata={"key": "from"})
    to: str
    after: str
    cells: list[tuple[int, int]] | None


Player = Literal["first"] | Literal["second"]


@dataclass(frozen=True, repr=False)
class Proof(Printed):
    holds: bool | None
    certainty: Certainty | None
    law: str | None
    of: Quantity | None
    method: str | None
    period: int | None
    preperiod: int | None
    saltus: int | None
    counterexample: Counterexample | None
    obstacle: str | None
    explanation: str | None
    strategy: str | None
    lean: str | None


Quantity = Literal["value"] | Literal["winner"]


@dataclass(frozen=True, repr=False)
class Quotient(Printed):
    order: int
    lost: int
    period: int | None
    preperiod: int | None
    certainty: Certainty
    generators: list[str]
    relations: list[str]
    p_portion: list[str]
    map: dict[str, str]


@dataclass(frozen=True, repr=False)
class Solution(Printed):
    winner: Player
    value: int | None
    certainty: Certainty
    move: Move | None
    winning_moves: int | None
    moves: list[Move] | None
    genus: str | None
    form: str | None
    explanation: str | None
    notes: list[str]


@dataclass(frozen=True, repr=False)
class Surveyed(Report):
    code: str
    period: int | None
    preperiod: int | None
    saltus: int | None
    certainty: Certainty | None
    max: int
    last_rare: int | None
    heaps: int
    order: int | None
    lost: int | None


@dataclass(frozen=True, repr=False)
class Tally(Printed):
    first: int
    second: int
    certainty: Certainty
    first_sum: int | None
    second_sum: int | None


@dataclass(frozen=True, repr=False)
class ValuedOption(Report):
    position: str
    value: str


@dataclass(frozen=True, repr=False)
class Verification(Printed):
    holds: bool
    counterexample: Counterexample | None
    evidence: str


@dataclass(frozen=True, repr=False)
class Verified(Report):
    holds: bool
    code: str
    start: int = field(metadata={"key": "from"})
    to: int
    heaps: int
    mismatch: Mismatch | None
