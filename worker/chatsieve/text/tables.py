"""The scripts, as look-up tables by code point. A character's rows are filled when first met."""

import unicodedata
from collections.abc import Iterable

import numpy as np

from chatsieve.text.characters import FILLER, canonical
from chatsieve.text.korean import KOREAN
from chatsieve.text.literal import EMOJI, PUNCTUATION, word_script
from chatsieve.text.script import Script
from chatsieve.text.thai import THAI

LANGUAGES = (KOREAN, THAI)
WORDS = word_script(LANGUAGES)
SCRIPTS = (*LANGUAGES, WORDS, EMOJI, PUNCTUATION)

BORDER = "\0"  # stands between messages
_ROWS = 0x110000

# A character's traits are bits: the scripts that it signals, and the languages it may disguise.
UNSEEN = 1
SIGNALS = {script: 2 << index for index, script in enumerate(SCRIPTS)}
_MAY_DISGUISE = {script: 2 << index for index, script in enumerate(LANGUAGES, len(SCRIPTS))}
DISGUISES = [(trait, script.respell) for script, trait in _MAY_DISGUISE.items()]
TRAITS = np.full(_ROWS, UNSEEN, np.uint16)
TRAITS[ord(BORDER)] = 0

# How the model reads a character: its canonical lower case, or 0 where there is nothing to see,
# and then 1 for a space.
LOOKS = np.zeros((_ROWS, 2), np.uint32)
LOOKS[ord(BORDER)] = _ROWS, 0

COMBINING: set[str] = set()  # marks, and letters that start with one, as Thai ำ does

# A folded letter is one byte. These are the same in every script, and 0 is no letter.
BORDER_LETTER, SPACE_LETTER = 1, 2
_SHARED = ("", "<border>", " ")


class Alphabet:
    """One script's letters as bytes."""

    def __init__(self, script: Script) -> None:
        letters = (*_SHARED, *script.accents, *script.alphabet)
        self.bytes = {letter: byte for byte, letter in enumerate(letters)}
        # Four bytes a character, so that one look-up spells it.
        self.spellings = np.zeros(_ROWS, "<u4")
        self.spellings[ord(BORDER)] = BORDER_LETTER
        # By a letter and the one before it: that letter if the search hears it, else 0.
        audible = ~np.eye(256, dtype=bool)
        audible[BORDER_LETTER] = True
        audible[SPACE_LETTER : len(_SHARED) + len(script.accents)] = False
        for first, second in script.echoes:
            audible[self.bytes[second], self.bytes[first]] = False
        self.sounds = (audible * np.arange(256, dtype=np.uint8)[:, None]).ravel()


ALPHABETS = {script: Alphabet(script) for script in SCRIPTS}


def learn(codes: Iterable[int]) -> None:
    for code in codes:
        if unicodedata.category(unicodedata.normalize("NFKD", chr(code))[0])[0] == "M":
            COMBINING.add(chr(code))
        char = canonical(chr(code))
        LOOKS[code] = 0 if char in (FILLER, " ") else ord(char.lower()[0]), char == " "
        traits = 0
        for script, alphabet in ALPHABETS.items():
            letters = " " if char == " " else script.spell(char)
            spelling = bytes(alphabet.bytes[letter] for letter in letters)
            alphabet.spellings[code] = int.from_bytes(spelling, "little")
            traits |= SIGNALS[script] if script.signals(char) else 0
            traits |= _MAY_DISGUISE[script] if script.may_disguise(char) else 0
        TRAITS[code] = traits  # last, so that another thread never uses a half-filled row
