"""Many messages as one array of code points, so that each step costs one numpy call a batch."""

from codecs import utf_32_le_encode
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from chatsieve.text.tables import BORDER, DISGUISES, TRAITS, UNSEEN, learn

GAP = 2  # borders on either side of a message: as far as the model looks in one step
_BETWEEN = BORDER * GAP
_CODE, _INDEX = np.dtype("<u4"), np.dtype(np.intp)
FEW_CHARACTERS = 64  # up to here, numpy takes longer to set up a step than Python takes to do it


def lay_out(texts: Sequence[str]) -> tuple[str, NDArray[np.intp]]:
    """The messages between borders, as a string and as its code points."""
    joined = _BETWEEN.join(("", *texts, ""))
    if joined.count(BORDER) > GAP * (len(texts) + 1):
        return lay_out([text.replace(BORDER, "\N{ZERO WIDTH SPACE}") for text in texts])
    encoded = utf_32_le_encode(joined, "surrogatepass")[0]
    return joined, np.frombuffer(encoded, _CODE).astype(_INDEX)


def _any_of(traits: NDArray[np.uint16]) -> int:
    if len(traits) > FEW_CHARACTERS:
        return int(np.bitwise_or.reduce(traits))
    present = 0
    for each in traits.tolist():
        present |= each
    return present


class Batch:
    """Messages laid out, with the trait bits of them all in `present`."""

    __slots__ = ("_by_character", "_by_message", "_starts", "codes", "joined", "present", "texts")

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.joined, self.codes = lay_out(texts)
        self._starts: NDArray[np.intp] | None = None
        self._by_message: NDArray[np.uint16] | None = None
        while True:
            self._by_character = TRAITS[self.codes]
            self.present = _any_of(self._by_character)
            if not self.present & UNSEEN:
                break
            learn(set(self.codes[self._by_character == UNSEEN].tolist()))

    @property
    def starts(self) -> Sequence[int]:
        """Where each message starts. One more start marks the end."""
        return (GAP, len(self.joined)) if len(self.texts) == 1 else self._find_starts().tolist()

    @property
    def traits(self) -> NDArray[np.uint16]:
        """Each message's trait bits. A lone message seldom needs them."""
        if self._by_message is None:
            self._by_message = np.bitwise_or.reduceat(self._by_character, self._find_starts()[:-1])
        return self._by_message

    def count(self, trait: int) -> int:
        """How many messages have any of these trait bits."""
        return int(np.count_nonzero(self.traits & trait))

    def having(self, trait: int) -> list[int]:
        """The messages that have any of these trait bits."""
        if len(self.texts) == 1:
            return [0] if self.present & trait else []
        messages: list[int] = (self.traits & trait).nonzero()[0].tolist()
        return messages

    def respelled(self) -> "Batch":
        """The same messages at the same offsets, with multi-character disguises undone."""
        changed: dict[int, str] = {}
        for trait, respell in DISGUISES:
            if self.present & trait:
                for message in self.having(trait):
                    text = changed.get(message) or self.texts[message]
                    if (respelling := respell(text)) != text:
                        changed[message] = respelling
        if not changed:
            return self
        texts = list(self.texts)
        for message, respelling in changed.items():
            texts[message] = respelling
        return Batch(texts)

    def _find_starts(self) -> NDArray[np.intp]:
        if self._starts is None:
            self._starts = np.logical_not(self.codes).nonzero()[0][::GAP] + GAP
        return self._starts
