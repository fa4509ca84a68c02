"""A lexicon entry, and what makes one valid."""

import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from chatsieve.errors import ChatsieveError
from chatsieve.policy import CATEGORIES, HARM_CATEGORIES
from chatsieve.text.characters import FILLER, plain

TIERS = ("always", "contextual", "watch", "allow")
MAX_TERM_LENGTH = 100


class LexiconError(ChatsieveError, ValueError):
    """An entry or a lexicon file that cannot be used."""


@dataclass(frozen=True, slots=True)
class Entry:
    term: str
    tier: str
    category: str = ""
    key: str = field(init=False, repr=False, compare=False)  # the term's normal form
    # These follow from the tier and category. Every hit asks, so they are worked out once.
    hides: bool = field(init=False, repr=False, compare=False)
    is_harm: bool = field(init=False, repr=False, compare=False)
    # Whether a hit counts by itself, rather than only getting its message scored.
    is_ruled_on: bool = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "hides", self.tier in ("always", "contextual"))
        object.__setattr__(self, "is_harm", self.category in HARM_CATEGORIES)
        object.__setattr__(self, "is_ruled_on", self.hides or self.is_harm)
        check_section(self.tier, self.category)
        if len(self.term) > MAX_TERM_LENGTH:
            raise LexiconError(f"a term may have at most {MAX_TERM_LENGTH} characters")
        if not self.term.isprintable() and any(
            unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") for char in self.term
        ):
            raise LexiconError(f"term {self.term!r} has a tab, line break or control character")
        if not (key := normal_form(self.term)):
            raise LexiconError(f"term {self.term!r} has no visible character")
        object.__setattr__(self, "key", self.term if key == self.term else key)  # one string


def overlaid(entries: Iterable[Entry], added: Collection[Entry]) -> list[Entry]:
    """Each added entry takes the place of those for its term."""
    replaced = {entry.key for entry in added}
    return [*(entry for entry in entries if entry.key not in replaced), *added]


def check_section(tier: str, category: str) -> None:
    if tier not in TIERS:
        raise LexiconError(f"unknown tier {tier!r}: use {', '.join(TIERS)}")
    if tier == "allow" and category:
        raise LexiconError("the allow tier takes no category")
    if tier != "allow" and category not in CATEGORIES:
        raise LexiconError(f"unknown category {category!r}: use {', '.join(CATEGORIES)}")


def normal_form(term: str) -> str:
    """What makes two terms the same one: case, width, NFD and invisible characters aside."""
    return " ".join(plain(unicodedata.normalize("NFC", term)).replace(FILLER, "").lower().split())
