"""Puts Hangul syllables back together: from NFD, split jamo, look-alikes and Latin keystrokes."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from jamo import j2h

from chatsieve.text.characters import FILLER, padded, plain
from chatsieve.text.roman import mend_half_romanised

CONSONANTS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
# The standard two-set layout, by key and by shifted key.
KEYBOARD = dict(
    zip(
        "qwertyuiopasdfghjklzxcvbnm",
        "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡ",
        strict=True,
    )
)
KEYBOARD |= {key.upper(): letter for key, letter in KEYBOARD.items()}
KEYBOARD |= dict(zip("QWERTOP", "ㅃㅉㄸㄲㅆㅒㅖ", strict=True))

_TWO_KEYS = {
    "ㅗㅏ": "ㅘ", "ㅗㅐ": "ㅙ", "ㅗㅣ": "ㅚ", "ㅜㅓ": "ㅝ", "ㅜㅔ": "ㅞ", "ㅜㅣ": "ㅟ",
    "ㅡㅣ": "ㅢ", "ㅂㅅ": "ㅄ", "ㄴㅎ": "ㄶ", "ㄹㄱ": "ㄺ", "ㄹㅁ": "ㄻ", "ㄹㅎ": "ㅀ",
    "ㄴㅈ": "ㄵ",
}  # fmt: skip
_LIKE_CONSONANTS = {
    "^^": "ㅆ", "^": "ㅅ", "人人": "ㅆ", "人": "ㅅ", "入": "ㅅ", "∧": "ㅅ", "Λ": "ㅅ", "77": "ㄲ",
    "7": "ㄱ", "L": "ㄴ", "己": "ㄹ", "口": "ㅁ", "ロ": "ㅁ", "□": "ㅁ", "廿": "ㅂ", "ス": "ㅈ",
}  # fmt: skip
_LIKE_VOWELS = {"H": "ㅐ", "r": "ㅏ", "卜": "ㅏ", "ト": "ㅏ", "丨": "ㅣ", "|": "ㅣ"}

_C, _V = f"[{CONSONANTS}]", f"[{VOWELS}]"
_FACES = "ㅠㅜㅡㅗ"  # vowels that also stand alone, as tears, a frown or a gesture
_SPOKEN = f"(?![{_FACES}]){_V}"
_GAP = f"[ .{FILLER}]{{0,2}}"
_NFD = re.compile("[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?")
_LOOK_ALIKE = re.compile(
    f"(?:{'|'.join(map(re.escape, _LIKE_CONSONANTS))})(?={_SPOKEN})"
    f"|(?<={_C})(?<!{_C}{_C})[{''.join(_LIKE_VOWELS)}](?![A-Za-z])"
)
_SYLLABLE = re.compile(
    # In ㅅㅂㅠ and ㅂㅅㅗㅗ the vowel is a face, and the initials must stay as they are.
    f"(?!(?<={_C})(?<!{_V}{_C}){_C}[{_FACES}]|{_C}(?:ㅠㅠ|ㅜㅜ|ㅡㅡ|ㅗㅗ))"
    f"({_C})(?:{_GAP}(?={_SPOKEN}))?(ㅗ[ㅏㅐㅣ]|ㅜ[ㅓㅔㅣ]|ㅡㅣ|{_V})"
    f"(?:(ㅂㅅ|ㄴ[ㅎㅈ]|ㄹ[ㄱㅁㅎ]|(?![ㄸㅃㅉㅋ]){_C})(?!{_V}|{_GAP}{_SPOKEN}))?"
)
_C_KEYS, _V_KEYS = (
    "".join(key for key in KEYBOARD if KEYBOARD[key] in kind) for kind in (CONSONANTS, VOWELS)
)
# A whole word of consonant and vowel keys in turn. Under five keys, too many are English as well.
_KEYSTROKES = re.compile(
    f"[{_C_KEYS}](?<![A-Za-z].)(?=[A-Za-z]{{4}})(?:[{_V_KEYS}]{{1,2}}[{_C_KEYS}]*+)++(?![A-Za-z])"
)
_ALL_SYLLABLES = re.compile(f"[가-힣][가-힣{FILLER}]*[ㅋㅎ]*")
_BETWEEN_SYLLABLES = re.compile("[^가-힣ก-๛]{2,}")
_LONGEST_REMEMBERED = 24
_TYPED = str.maketrans(KEYBOARD)


def is_syllable(char: str) -> bool:
    return "가" <= char <= "힣"


def may_disguise(char: str) -> bool:
    return char in VOWELS or char in KEYBOARD or char in _LIKE_VOWELS


def respell(text: str) -> str:
    return _BETWEEN_SYLLABLES.sub(_respell, mend_half_romanised(text))


def _remembered(replace: Callable[[str], str]) -> Callable[[re.Match[str]], str]:
    """A replacement for `sub` that keeps its short answers: ㅠㅠ comes again and again."""
    short = lru_cache(maxsize=1 << 12)(replace)
    return lambda match: (short if len(match[0]) <= _LONGEST_REMEMBERED else replace)(match[0])


@_remembered
def _respell(text: str) -> str:
    canonical = respelled = text
    if not text.isascii():
        composed = _NFD.sub(lambda nfd: padded(unicodedata.normalize("NFC", nfd[0]), nfd[0]), text)
        canonical = plain(text)
        respelled = canonical if composed == text else plain(composed)
        respelled = _SYLLABLE.sub(_compose, _LOOK_ALIKE.sub(_as_jamo, respelled))
    respelled = _KEYSTROKES.sub(_retype, respelled)
    return text if respelled == canonical else respelled


def _as_jamo(match: re.Match[str]) -> str:
    return padded(_LIKE_CONSONANTS.get(match[0]) or _LIKE_VOWELS[match[0]], match[0])


def _compose(match: re.Match[str]) -> str:
    return padded(j2h(*(_TWO_KEYS.get(part, part) for part in match.groups() if part)), match[0])


@_remembered
def _retype(word: str) -> str:
    """The word as the same keys give it in Korean mode, if they give whole syllables."""
    typed = _SYLLABLE.sub(_compose, word.translate(_TYPED))
    return typed if _ALL_SYLLABLES.fullmatch(typed) else word
