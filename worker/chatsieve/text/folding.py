"""Folds a batch into the byte string that the lexicon searches, and maps matches back."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from chatsieve.text.batch import FEW_CHARACTERS, Batch
from chatsieve.text.tables import Alphabet

_FLAG, _LETTER, _PAIR = np.dtype(bool), np.dtype("u1"), np.dtype("<u2")


class Folded:
    """A batch in one script's letters, at two depths.

    `spelled` has each character's letters in its place, as four bytes.
    `written` has lost only what the script skips: digits, symbols, emoji, other scripts.
    `heard` has also lost spaces, accents, repeats and drawn-out vowels.
    """

    __slots__ = ("_in_written", "_slots", "_sounds", "heard", "spelled", "written")

    def __init__(self, batch: Batch, alphabet: Alphabet) -> None:
        self.spelled = alphabet.spellings[batch.codes]
        written, self._slots = _without_zeros(self.spelled)
        # Each letter with the one before it, as one 16-bit index. The first is a border.
        self._sounds = alphabet.sounds.take(np.ndarray(len(written) - 1, _PAIR, written, 0, 1))
        self.written = written[1:]
        self.heard, self._in_written = _without_zeros(self._sounds)

    def in_written(self) -> memoryview:
        """`heard[i]` is `written[in_written[i]]`."""
        return self._in_written or _places(self._sounds).data

    def slots(self) -> memoryview:
        """`written[j]` comes from `codes[slots[j] // 4]`."""
        return (self._slots or _places(self.spelled).data)[1:]


def _without_zeros(letters: NDArray[Any]) -> tuple[bytes, memoryview | None]:
    """With the places of the rest, unless there are few: a short message seldom needs them."""
    if len(letters) <= FEW_CHARACTERS:
        return letters.tobytes().translate(None, b"\0"), None
    places = _places(letters)
    return letters.view(_LETTER).take(places).tobytes(), places.data


def _places(letters: NDArray[Any]) -> NDArray[np.intp]:
    return letters.view(_LETTER).astype(_FLAG).nonzero()[0]
