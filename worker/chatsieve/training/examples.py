"""A training message, with whatever is known about it and about its hits."""

import re
from typing import NamedTuple

from msgspec import Struct

NEGATIVE, NEUTRAL, POSITIVE = SENTIMENTS = range(3)
SHORT = 12  # characters; most chat is no longer, and little in the corpora is so short
# Marks that a hidden word may overshoot by, to take in a particle or a prefix.
_SLACK = 2


class Mark(NamedTuple):
    """A stretch of text, and how surely it should be hidden."""

    start: int
    end: int
    hidden: float


class Example(Struct):
    """None is unknown; the numbers run from 0 to 1."""

    text: str
    abuse: float | None = None
    sentiment: tuple[float, ...] | None = None  # a share for each of SENTIMENTS
    offensiveness: float | None = None
    side: tuple[int, float] | None = None  # a corpus's own task, and the label in it
    marks: tuple[Mark, ...] = ()
    # For hits outside the marks: 1 means that at least one should be hidden, 0 that none should.
    swears: float | None = None
    threatens: float | None = None  # the same for threat and self-harm hits
    weight: float = 1

    def marked(self, start: int, end: int) -> float | None:
        """How surely a hit should be hidden, if the marks say."""
        label = None
        for mark in self.marks:
            if (start, end) == mark[:2]:
                return mark.hidden
            if start < mark.end and mark.start < end:
                overshoot = self.text[start : mark.start] + self.text[mark.end : end]
                fits = len(overshoot) <= _SLACK and " " not in overshoot
                label = max(label or 0, mark.hidden if fits else 0)
        return label


def certainly(sentiment: int) -> tuple[float, ...]:
    return tuple(float(each == sentiment) for each in SENTIMENTS)


def word_spans(text: str) -> list[tuple[int, int]]:
    return [word.span() for word in re.finditer(r"\S+", text)]
