"""Thai folding: every letter and mark stands for itself, once typed in the standard way."""

import re

from chatsieve.text.characters import FILLER
from chatsieve.text.script import Script

_LETTERS = [chr(code) for code in (*range(0x0E01, 0x0E3B), *range(0x0E40, 0x0E4F))]
_LETTERS.remove("ๆ")  # the repetition sign is punctuation
_OBSOLETE = {"ฃ": "ข", "ฅ": "ค", "ๅ": "า"}
_TONES = "\u0e48-\u0e4b"
_VOWEL_MARKS = "\u0e31\u0e34-\u0e39"
_LOOK_ALIKES = dict(zip("oesdw", "อยสดพ", strict=True))
# One pattern for each slip, since each can then skip to its own first character.
_SPLIT_AM = re.compile(f"\u0e4d([{_TONES}]?)า")
_LATE_VOWEL = re.compile(f"([{_TONES}](?<![{_TONES}].)[{_TONES}]*+)([{_VOWEL_MARKS}]+)")
_LATE_TONE = re.compile(f"ำ([{_TONES}])")
_LOOK_ALIKE = re.compile(f"[{''.join(_LOOK_ALIKES)}](?<=[ก-๎].)(?![A-Za-z])")


def _respell(text: str) -> str:
    text = text.replace("เเ", f"แ{FILLER}")
    text = _SPLIT_AM.sub(lambda am: f"{FILLER}{am[1]}ำ", text)
    text = _LATE_VOWEL.sub(lambda marks: marks[2] + marks[1], text)
    text = _LOOK_ALIKE.sub(lambda latin: _LOOK_ALIKES[latin[0]], text)
    return _LATE_TONE.sub(lambda am: f"{am[1]}ำ", text)


THAI = Script(
    name="th",
    alphabet=_LETTERS,
    spell=lambda char: [_OBSOLETE.get(char, char)] if char in _LETTERS else [],
    signals=_LETTERS.__contains__,
    respell=_respell,
    may_disguise=_LETTERS.__contains__,
)
