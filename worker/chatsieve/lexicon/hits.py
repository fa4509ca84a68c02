"""A hit, and the rules that drop one for what stands around it."""

import re
from collections.abc import Sequence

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


def position(hit: Hit) -> tuple[int, int, int]:
    return hit.message, hit.start, -hit.end


def less_english(hits: list[Hit], texts: Sequence[str], respelled: Sequence[str]) -> list[Hit]:
    """Drops a few keys of an English word that type a term, as in "[sha]rp" and "au[thori]ty"."""

    def is_chance(hit: Hit) -> bool:
        text = texts[hit.message]
        left = text[max(0, hit.start - _MANY_LETTERS) : hit.start][::-1]
        right = text[hit.end : hit.end + _MANY_LETTERS]
        before, after = (len(_LETTERS.findall(side)[0]) for side in (left, right))
        is_amid = bool(before and after) and before + after < _MANY_LETTERS
        is_short = hit.end - hit.start < _FEWEST_KEYS + bool(before) + is_amid
        return bool(hit.language) and is_short and text[hit.start : hit.end].isascii()

    return [it for it in hits if texts[it.message] is respelled[it.message] or not is_chance(it)]


def less_compounds(hits: list[Hit], texts: Sequence[str]) -> list[Hit]:
    """Drops a hit across spaces whose words speak for themselves, as in 병신 새끼 and 좆 같네."""
    split = {hit.message for hit in hits if hit.form >= edges.SPACED}
    if not split:
        return hits
    words = {
        position(hit): hit
        for hit in hits
        if hit.message in split and hit.form < edges.SPACED and hit.entry.hides
    }

    def is_needed(hit: Hit) -> bool:
        pieces = _WORD.finditer(texts[hit.message], hit.start, hit.end)
        parts = [words.get((hit.message, piece.start(), -piece.end())) for piece in pieces]
        if hit.entry.tier == "always":  # as 개 새끼 is, of which only one word is listed
            return not (all(parts) or any(part and part.certain for part in parts))
        return not any(parts)

    return [hit for hit in hits if hit.form < edges.SPACED or not hit.entry.hides or is_needed(hit)]


def less_allowed(allowed: list[Hit], hits: list[Hit]) -> list[Hit]:
    """The hits that no allowed stretch fully contains."""
    reach: dict[tuple[int, int], int] = {}
    for each in allowed:
        for place in range(each.start, each.end):
            key = each.message, place
            reach[key] = max(each.end, reach.get(key, 0))
    return [hit for hit in hits if reach.get((hit.message, hit.start), 0) < hit.end]
