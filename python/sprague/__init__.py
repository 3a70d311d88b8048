"""Impartial games: state the rules; get the table, the law and the move.

>>> import sprague
>>> sprague.solve("block(100, 100)").value == 2**198
True
"""

from ._errors import Error, InputError, LimitError, NoLawError, RulesWarning
from ._fields import Counterexample, Mismatch, Move
from ._problems import Judged, Packaged, Stressed, generate, judge, package, stress, submission, validate
from ._reports import Comparison, Law, Proof, Quotient, Searched, Solution, Surveyed, Tally, Verification, Verified
from ._requests import Limits, Settings, check, compare, count, find, prove, quotient, search, solve, table
from ._table import Table
from ._tasks import survey, verify

__all__ = [
    "Comparison",
    "Counterexample",
    "Error",
    "InputError",
    "Judged",
    "Law",
    "LimitError",
    "Limits",
    "Mismatch",
    "Move",
    "NoLawError",
    "Packaged",
    "Proof",
    "Quotient",
    "RulesWarning",
    "Searched",
    "Settings",
    "Solution",
    "Stressed",
    "Surveyed",
    "Table",
    "Tally",
    "Verification",
    "Verified",
    "check",
    "compare",
    "count",
    "find",
    "generate",
    "judge",
    "package",
    "prove",
    "quotient",
    "search",
    "solve",
    "stress",
    "submission",
    "survey",
    "table",
    "validate",
    "verify",
]
