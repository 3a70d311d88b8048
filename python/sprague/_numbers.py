"""Values to and from text, past the limit that Python puts on an integer's digits."""

from __future__ import annotations

import ast
import re
from decimal import Decimal
from typing import Any

# Python's limit on the digits of an integer can be set no lower than this.
_LOWEST_DIGIT_LIMIT = 640
# A string of the rule language, or an integer outside one.
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|(?P<digits>[0-9]+)', re.DOTALL)


def parsed(text: str) -> Any:
    """The Python value for one of the rule language's. Text that is not a literal, such as a range, stays text."""
    if text.removeprefix("-").isdigit():
        return integer(text)
    if text in ("true", "false"):
        return text == "true"
    # Hexadecimal has no limit.
    literal = _TOKEN.sub(lambda token: hex(integer(token[0])) if token["digits"] else token[0], text)
    try:
        return ast.literal_eval(literal)
    except (SyntaxError, ValueError):
        return text


def integer(digits: str) -> int:
    """As `int`, for any length. Reading by halves avoids the quadratic time of reading digit by digit."""
    if len(digits) <= _LOWEST_DIGIT_LIMIT:
        return int(digits)
    if digits.startswith("-"):
        return -integer(digits[1:])
    half = len(digits) // 2
    shift: int = 10**half
    return integer(digits[:-half]) * shift + integer(digits[-half:])


def shown(value: object) -> str:
    """As `repr`, for values that may hold integers of any size."""
    if type(value) is int:
        return str(Decimal(value))
    if type(value) is list:
        return f"[{', '.join(map(shown, value))}]"
    if type(value) is tuple:
        return f"({', '.join(map(shown, value))}{',' if len(value) == 1 else ''})"
    if type(value) is dict:
        return "{" + ", ".join(f"{shown(key)}: {shown(item)}" for key, item in value.items()) + "}"
    return repr(value)
