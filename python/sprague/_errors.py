"""Exceptions, which carry the command's messages."""


class Error(Exception):
    """A request was not answered."""


class InputError(Error, ValueError):
    """The rules, the position or a file is at fault."""


class LimitError(Error):
    """The time or the memory ran out. This says nothing about the answer."""


class NoLawError(Error):
    """No law fits within the limits. The message says what was seen."""


class RulesWarning(UserWarning):
    """A likely slip in the rules."""
