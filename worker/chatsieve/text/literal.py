"""Folding for terms that no language pack can spell: English, digits, site names and emoji."""

import unicodedata
from collections.abc import Sequence

from chatsieve.text.characters import FILLER
from chatsieve.text.script import Script

_LEET = dict(zip("013457@$!", "oieastasi", strict=True))
_CYRILLIC_AND_GREEK = dict(
    zip("авсекмнорѕтхуіјαβεικνορτυχ", "abcekmhopstxyijabeikvoptux", strict=True)
)
_LOOK_ALIKES = _LEET | _CYRILLIC_AND_GREEK | {"’": "'"}
_UTF8_BYTES = [chr(byte) for byte in range(0x21, 0xF5)]


def _bytes(char: str) -> Sequence[str]:
    return char.encode().decode("latin-1")


def is_letter(char: str) -> bool:
    return char != FILLER and unicodedata.category(char)[0] in "LMN"


def _spell_word(char: str) -> Sequence[str]:
    # The apostrophe counts as a letter, or "who're" would be a swear word.
    char = char.lower()[0]
    return _bytes(_LOOK_ALIKES.get(char, char)) if is_letter(char) or char in "@$!'’" else ()


def word_script(languages: Sequence[Script]) -> Script:
    """Letters and digits of any kind, searched where a message has one that `languages` lack."""
    return Script(
        name="words",
        alphabet=_UTF8_BYTES,
        spell=_spell_word,
        signals=lambda char: is_letter(char) and not any(each.signals(char) for each in languages),
    )


def _verbatim(char: str) -> Sequence[str]:
    return () if char == FILLER else _bytes(char.lower()[0])


# Two scripts, so that a lexicon with emoji is not searched for in every sentence with a full stop.
EMOJI = Script("emoji", _UTF8_BYTES, _verbatim, lambda char: unicodedata.category(char) == "So")
PUNCTUATION = Script(
    "punctuation",
    _UTF8_BYTES,
    _verbatim,
    lambda char: char not in (" ", FILLER) and not is_letter(char),
)
