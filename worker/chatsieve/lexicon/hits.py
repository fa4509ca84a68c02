"""A hit, and the rules that drop one for what stands around it."""

import re

from msgspec import Struct

from chatsieve.lexicon import edges
from chatsieve.lexicon.entries import Entry

_WORD = re.compile(r"\S+")
_FEWEST_KEYS = 4  # at the start of a word; one more inside it, and two amid a short one
_LETTERS = re.compile("[A-Za-z]*")
_MANY_LETTERS = 6


class Hit(Struct, gc=False):
    """A term found in a message, at code points `start` to `end` of the original text."""

    message: int
    start: int
    end: int
    entry: Entry
    language: int  # the signal bit of the term's language; 0 for Latin letters and symbols
    form: int  # one of `edges.FORMS`

    @property
    def certain(self) -> bool:
        """An `always` term, standing where it cannot be an accident: the model has no say."""
        return self.entry.tier == "always" and self.form != edges.STRADDLING


def standing(hits: list[Hit], text: str, respelled: str) -> list[Hit]:
    """Those of a message's hits that nothing cancels, by start and longest first."""
    if respelled is not text:
        hits = _less_english(hits, text)
    for hit in hits:  # `any` and its generator would cost more than the rest
        if hit.form >= edges.SPACED or hit.entry.tier == "allow":
            hits = _less_compounds(_less_allowed(hits), text)
            break
    if len(hits) > 1:
        hits.sort(key=_position)
    return hits


def _position(hit: Hit) -> tuple[int, int]:
    return hit.start, -hit.end


def _less_english(hits: list[Hit], text: str) -> list[Hit]:
    """Drops a few keys of an English word that type a term, as in "[sha]rp" and "au[thori]ty"."""

    def is_chance(hit: Hit) -> bool:
        left = text[max(0, hit.start - _MANY_LETTERS) : hit.start][::-1]
        right = text[hit.end : hit.end + _MANY_LETTERS]
        before, after = (len(_LETTERS.findall(side)[0]) for side in (left, right))
        is_amid = bool(before and after) and before + after < _MANY_LETTERS
        is_short = hit.end - hit.start < _FEWEST_KEYS + bool(before) + is_amid
        return bool(hit.language) and is_short and text[hit.start : hit.end].isascii()

    return [hit for hit in hits if hit.entry.tier == "allow" or not is_chance(hit)]


def _less_compounds(hits: list[Hit], text: str) -> list[Hit]:
    """Drops a hit across spaces whose words speak for themselves, as in 병신 새끼 and 좆 같네."""
    words = {_position(hit): hit for hit in hits if hit.form < edges.SPACED and hit.entry.hides}

    def is_needed(hit: Hit) -> bool:
        pieces = _WORD.finditer(text, hit.start, hit.end)
        parts = [words.get((piece.start(), -piece.end())) for piece in pieces]
        if hit.entry.tier == "always":  # as 개 새끼 is, of which only one word is listed
            return not (all(parts) or any(part and part.certain for part in parts))
        return not any(parts)

    return [hit for hit in hits if hit.form < edges.SPACED or not hit.entry.hides or is_needed(hit)]


def _less_allowed(hits: list[Hit]) -> list[Hit]:
    """The hits that no `allow` term fully contains, which takes those terms out too."""
    reach: dict[int, int] = {}
    for hit in hits:
        if hit.entry.tier == "allow":
            for place in range(hit.start, hit.end):
                reach[place] = max(hit.end, reach.get(place, 0))
    return [hit for hit in hits if reach.get(hit.start, 0) < hit.end]
