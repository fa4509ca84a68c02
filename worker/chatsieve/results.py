"""What moderation returns."""

from dataclasses import dataclass
from typing import Any, Literal, NoReturn

from msgspec import Struct

Action = Literal["allow", "mask", "escalate"]


class Span(Struct, gc=False):
    """A hidden stretch of the original text, half-open, in code points and in UTF-16 units."""

    start: int
    end: int
    start_utf16: int
    end_utf16: int
    term: str
    category: str
    confidence: float


class _Nothing(list[Any]):
    """One empty list for all results. Two new ones a message cost more than searching it."""

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError("this empty list is shared between results: assign a new list instead")

    append = extend = insert = __setitem__ = __iadd__ = _refuse


_NOTHING = _Nothing()


class Result(Struct, gc=False):
    """The outcome for one message. `score` is None where no model ran.

    A Struct because one is built for every message, at a quarter of a dataclass's cost.
    """

    action: Action
    text: str
    spans: list[Span] = _NOTHING
    score: float | None = None
    reasons: list[str] = _NOTHING


@dataclass(frozen=True, slots=True)
class Ruling:
    """A lexicon hit and what the model made of it, whether or not it was hidden."""

    start: int
    end: int
    term: str
    tier: str
    category: str
    confidence: float
    confirmed: bool


@dataclass(frozen=True, slots=True)
class Explanation:
    result: Result
    rulings: list[Ruling]
