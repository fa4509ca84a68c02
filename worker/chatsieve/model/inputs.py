"""Messages and their hits as the network's inputs, the same for training and for serving."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chatsieve.lexicon import Hit
from chatsieve.lexicon.edges import FORMS
from chatsieve.model.bundle import Shape
from chatsieve.text.batch import GAP, lay_out
from chatsieve.text.tables import LOOKS

GLYPH_ROWS = 1 << 16  # the letter table's first rows are for single characters; n-grams follow
UNNAMED = len(FORMS)  # the hit table has the forms, then any unknown term, then the known ones
HIT_FIELDS = START, END, TERM, FORM, MESSAGE, IS_HARM = range(6)

_MIX = 0x9E3779B1  # Fibonacci hashing: the top bits of a product are the row
_WINDOW = 2 * GAP + 1  # so that no n-gram reaches into another message
_STEP = 16  # positions come in multiples of this, so that short messages have few sizes
_PADDING = ("",) * (1 + _STEP // GAP)
_TO_LAST = np.array([0, 1])
_FLAG, _WORD, _ROW, _INDEX, _REAL = map(np.dtype, (bool, np.uint32, np.int32, np.intp, np.float32))


class Inputs(NamedTuple):
    """Messages packed end to end, without spaces, which become a feature of their neighbours.

    Message 0 and hit 0 are blanks, because a single row would take another path through the
    matrix kernels and round differently. A blank is all zeros, and position 0 is a gap.
    """

    rows: NDArray[np.int32]  # (features, positions): the rows of the letter table that each sums
    inside: NDArray[np.float32]  # (positions,): 0 between messages, else 1
    owners: NDArray[np.intp]  # (positions, 1): each one's message, from 1; 0 between them
    hits: NDArray[np.intp]  # (1 + hits, HIT_FIELDS), from first to last position
    pooled: NDArray[np.float32]  # (1 + messages, 1): zeros, where max-pooling starts


class Encoder:
    """Each feature is a weighted sum of the characters around a position, cut to its top bits."""

    def __init__(self, shape: Shape, terms: Iterable[str]) -> None:
        self._term_rows = {term: row for row, term in enumerate(terms, UNNAMED + 1)}
        count = shape.longest_ngram + 1
        weights = np.zeros((count, _WINDOW, 2), np.uint32)  # on: a space before it; the glyph
        weights[0, GAP, 1] = GLYPH_ROWS
        weights[1, GAP], weights[1, GAP + 1, 0] = (_mix(2), _mix(1)), _mix(3)
        for length in range(2, count):
            first = GAP - length // 2
            mixes = [_mix(length * length + each) for each in range(length)]
            weights[length, first : first + length, 1] = mixes
        self._weights = weights.reshape(count, -1)
        self._shifts = np.array([[16], *[[32 - shape.ngram_bits]] * (count - 1)], np.uint32)
        self._first_rows = np.array([[0], *[[GLYPH_ROWS]] * (count - 1)], np.uint32)

    def __call__(self, texts: Sequence[str], hits: Iterable[Iterable[Hit]]) -> Inputs:
        """`texts` have been through a Batch and respelled, and `hits` has those of each."""
        # letters:    | | | first text | | second | | | | … as many borders as fill the last step
        # positions:      | firsttext  | | second | | | …
        looks = LOOKS.take(lay_out(("", *texts, *_PADDING))[1], 0)
        # Read half a row out of step, each glyph comes after the mark of a space before it.
        letters = np.ndarray((len(looks) - 1, 2), _WORD, looks, 4)
        kept = letters[:, 1].astype(_FLAG).nonzero()[0]
        count = (len(kept) - 2 * GAP) // _STEP * _STEP
        windows = np.ndarray((2 * _WINDOW, count), _WORD, letters.take(kept, 0), 0, (4, 8))
        rows = self._weights.dot(windows)
        rows >>= self._shifts
        rows += self._first_rows

        positions = kept[GAP : GAP + count]
        fields, owners, lengths = self._describe(texts, hits)
        located = np.array(fields, _INDEX).reshape(-1, len(HIT_FIELDS))
        located[:, :TERM] = positions.searchsorted(located[:, :TERM]) - _TO_LAST
        owned = np.array(owners, _INDEX).repeat(lengths)[positions]
        pooled = np.zeros((len(texts) + 1, 1), _REAL)
        return Inputs(
            rows.view(_ROW), owned.astype(_FLAG).astype(_REAL), owned[:, None], located, pooled
        )

    def _describe(
        self, texts: Sequence[str], hits: Iterable[Iterable[Hit]]
    ) -> tuple[list[int], list[int], list[int]]:
        """The hits' fields, by character; then each message and gap, as its owner and length."""
        row_of, offset = self._term_rows.get, 2 * GAP - 1  # the borders before the first text
        fields, owners, lengths = [0, offset, 0, 0, 0, 0], [0], [offset]
        for message, own in enumerate(hits, 1):
            for hit in own:
                entry = hit.entry
                start, end, term = offset + hit.start, offset + hit.end, row_of(entry.term, UNNAMED)
                fields += start, end, term, hit.form, message, entry.is_harm
            length = len(texts[message - 1])
            owners += message, 0
            lengths += length, GAP
            offset += length + GAP
        lengths[-1] += _STEP
        return fields, owners, lengths


def _mix(power: int) -> int:
    return pow(_MIX, power, 1 << 32)
