"""Korean in Latin letters, by the Revised Romanization, syllable by syllable."""

import re
import unicodedata

from chatsieve.text.characters import padded


def _by_jamo(first: int, sounds: str) -> dict[str, str]:
    return {chr(code): sound for code, sound in enumerate(sounds.split(" "), first)}


_ONSETS = _by_jamo(0x1100, "g kk n d tt r m b pp s ss  j jj ch k t p h")
_VOWELS = _by_jamo(0x1161, "a ae ya yae eo e yeo ye o wa wae oe yo u wo we wi yu eu ui i")
_FINALS = _by_jamo(0x11A8, "k k k n n n t l k m l l l p l m p p t t ng t t k t p t")
_TO_ROMAN = str.maketrans(_ONSETS | _VOWELS | _FINALS)
_SYLLABLES = re.compile("[가-힣]{2,}")

# Each sound's plainest jamo, and what players write besides.
_TO_JAMO = [
    {sound: jamo for jamo, sound in _ONSETS.items()}
    | {"sh": "\u1109", "l": "\u1105", "z": "\u110c"},
    {sound: jamo for jamo, sound in _VOWELS.items()} | {"yu": "\u1167", "ee": "\u1175"},
    {sound: jamo for jamo, sound in reversed(_FINALS.items())} | {"": ""},
]
_SYLLABLE = re.compile("".join(f"({'|'.join(sounds)})" for sounds in _TO_JAMO))
_BESIDE_HANGUL = re.compile(
    "[A-Za-z](?:(?<=[가-힣].)[A-Za-z]+|(?<![A-Za-z].)[A-Za-z]++(?=[가-힣]))"
)


def romanise(term: str) -> str:
    """The term in Latin letters, or "" if that is short enough to be another language's word."""
    roman = unicodedata.normalize("NFD", term).translate(_TO_ROMAN)
    return roman if len(roman) >= 5 and _SYLLABLES.fullmatch(term) else ""


def mend_half_romanised(text: str) -> str:
    """Turns a Latin syllable in a Hangul word, as in si발 and 병sin, into Hangul."""
    return _BESIDE_HANGUL.sub(_mend, text)


def _mend(latin: re.Match[str]) -> str:
    text, (start, end) = latin.string, latin.span()
    touches = sum("가" <= char <= "힣" for char in (text[start - 1 : start], text[end : end + 1]))
    is_inserted = touches == 2 and end - start == 2  # more likely junk, as in 시no발
    if is_inserted or not (sounds := _SYLLABLE.fullmatch(latin[0].lower())):
        return latin[0]
    jamo = "".join(table[sound] for table, sound in zip(_TO_JAMO, sounds.groups(), strict=True))
    return padded(unicodedata.normalize("NFC", jamo), latin[0])
