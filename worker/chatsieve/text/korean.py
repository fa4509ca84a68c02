"""Korean folding: a syllable is its onset and vowel as one letter, then its final consonant.

So 시바ㄹ and 씨바아알 fold as 시발 does, and 새끼임 still holds 새끼.
"""

from unicodedata import normalize

from jamo import j2hcj

from chatsieve.text.hangul import CONSONANTS, VOWELS, is_syllable, may_disguise, respell
from chatsieve.text.roman import romanise
from chatsieve.text.script import Script

_TENSE, _Y, _W, _DOUBLE_FINAL, _BARE = _ACCENTS = ("tense", "y", "w", "double final", "bare")

_LAX = dict(zip("ㄲㄸㅃㅆㅉ", "ㄱㄷㅂㅅㅈ", strict=True))
_SAME_VOWEL = dict(zip("ㅔㅖㅞ", "ㅐㅒㅙ", strict=True))
_WITHOUT_GLIDE = dict(zip("ㅑㅘㅕㅝㅛㅠㅟㅢㅒㅙ", "ㅏㅏㅓㅓㅗㅜㅣㅣㅐㅐ", strict=True))
_CLUSTERS = {
    "ㄳ": "ㄱㅅ", "ㄵ": "ㄴㅈ", "ㄶ": "ㄴㅎ", "ㄺ": "ㄹㄱ", "ㄻ": "ㄹㅁ", "ㄼ": "ㄹㅂ",
    "ㄽ": "ㄹㅅ", "ㄾ": "ㄹㅌ", "ㄿ": "ㄹㅍ", "ㅀ": "ㄹㅎ", "ㅄ": "ㅂㅅ",
}  # fmt: skip
_SIMPLE_FINAL = {"ㄲ": "ㄱ", "ㅆ": "ㅅ"} | {pair: parts[0] for pair, parts in _CLUSTERS.items()}

_LAX_CONSONANTS = [each for each in CONSONANTS if each not in _LAX]
_VOWEL_SOUNDS = [each for each in VOWELS if each not in _SAME_VOWEL]
# After a silent ㅇ the glide is all there is to hear, so 야 and 아 stay apart.
_OPEN_SYLLABLES = [
    onset + vowel
    for onset in _LAX_CONSONANTS
    for vowel in _VOWEL_SOUNDS
    if onset == "ㅇ" or vowel not in _WITHOUT_GLIDE
]

_CONJOINING = (*range(0x1100, 0x1113), *range(0x1161, 0x1176), *range(0x11A8, 0x11C3))
_TO_PLAIN_JAMO = {code: j2hcj(chr(code)) for code in _CONJOINING}


def _spell(char: str) -> list[str]:
    if is_syllable(char):
        return _spell_syllable(*normalize("NFD", char).translate(_TO_PLAIN_JAMO))
    if char in VOWELS:
        return [_SAME_VOWEL.get(char, char)]
    if char in _LAX:
        return [_TENSE, _BARE, _LAX[char]]
    if char in CONSONANTS or char in _CLUSTERS:
        return [part for consonant in _CLUSTERS.get(char, char) for part in (_BARE, consonant)]
    return []


def _spell_syllable(onset: str, vowel: str, final: str = "") -> list[str]:
    vowel = _SAME_VOWEL.get(vowel, vowel)
    simple_vowel = vowel if onset == "ㅇ" else _WITHOUT_GLIDE.get(vowel, vowel)
    parts = [
        _DOUBLE_FINAL if final in _SIMPLE_FINAL else "",
        _TENSE if onset in _LAX else "",
        "" if simple_vowel == vowel else _Y if vowel in "ㅑㅕㅛㅠㅒ" else _W,
        _LAX.get(onset, onset) + simple_vowel,
        "" if final == "ㅋ" else _SIMPLE_FINAL.get(final, final),  # 새낔ㅋㅋ: laughter typed early
    ]
    return [part for part in parts if part][-4:]


def _echoes() -> set[tuple[str, str]]:
    """A vowel drawn out, as in 씨이발, 씨ㅣ발 and 씨ㅡ발."""
    dashes = {(letter, "ㅡ") for letter in (*_OPEN_SYLLABLES, *_LAX_CONSONANTS)}
    return dashes | {
        (syllable, onset + _WITHOUT_GLIDE.get(syllable[1], syllable[1]))
        for syllable in _OPEN_SYLLABLES
        for onset in ("ㅇ", "")
    }


KOREAN = Script(
    name="ko",
    alphabet=[*_OPEN_SYLLABLES, *_LAX_CONSONANTS, *_VOWEL_SOUNDS],
    spell=_spell,
    signals=lambda char: is_syllable(char) or bool(_spell(char)),
    accents=_ACCENTS,
    echoes=_echoes(),
    respell=respell,
    may_disguise=may_disguise,
    romanise=romanise,
)
