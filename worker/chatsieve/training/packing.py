"""A batch of examples as tensors: the serving inputs, and the targets beside them."""

from collections.abc import Sequence
from math import nan
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from chatsieve.lexicon import Entry, Hit, Lexicon
from chatsieve.lexicon.edges import AS_LISTED
from chatsieve.model.inputs import TERM, UNNAMED, Encoder
from chatsieve.text import Batch
from chatsieve.training.examples import Example

_FORGET_TERM = 0.15  # so that the model can also rule on terms that a studio adds
_DECOY = Entry("decoy", "contextual", "custom")
_DECOYS, _LONGEST_DECOY = 0.4, 12
_POSITIONS_STEP = 512  # few distinct sizes let torch reuse its convolution plans


class Packed(NamedTuple):
    inputs: tuple[Tensor, ...]  # `model.inputs.Inputs`
    examples: Sequence[Example]
    hits: list[Hit]
    hidden: Tensor  # each one's target by the marks, or NaN
    is_ruled_on: Tensor


def hits_by_message(lexicon: Lexicon, texts: Sequence[str]) -> list[list[Hit]]:
    return _search(lexicon, texts)[1]


def _search(lexicon: Lexicon, texts: Sequence[str]) -> tuple[Sequence[str], list[list[Hit]]]:
    """The texts respelled, and the hits of each."""
    batch = Batch(texts)
    respelled = batch.respelled()
    found = lexicon.by_message(batch, respelled)
    return respelled.texts, [found.get(message, []) for message in range(len(texts))]


def pack(
    examples: Sequence[Example], lexicon: Lexicon, encode: Encoder, random: Random | None = None
) -> Packed:
    """With `random`, for learning: some terms lose their name, and decoy hits are added."""
    respelled, by_message = _search(lexicon, [example.text for example in examples])
    for message, own in enumerate(by_message):
        if random and random.random() < _DECOYS:
            own += _decoy(message, examples[message], own, random)
    hits = [hit for own in by_message for hit in own]

    rows, inside, owners, located, pooled = encode(respelled, by_message)
    if random:
        located[[random.random() < _FORGET_TERM for _ in located], TERM] = UNNAMED
    padding, none = (0, -len(inside) % _POSITIONS_STEP), (0, 0)
    padded = np.pad(rows, (none, padding)), np.pad(inside, padding), np.pad(owners, (padding, none))
    return Packed(
        tuple(map(torch.from_numpy, (*padded, located, pooled))),
        examples,
        hits,
        torch.tensor([_target(hit, examples[hit.message]) for hit in hits], dtype=torch.float32),
        torch.tensor([hit.entry.is_ruled_on for hit in hits], dtype=torch.bool),
    )


def _target(hit: Hit, example: Example) -> float:
    if hit.entry is _DECOY:
        return 0
    is_word = hit.entry.hides and not hit.entry.is_harm
    label = example.marked(hit.start, hit.end) if is_word else None
    return nan if label is None else label


def _decoy(message: int, example: Example, hits: Sequence[Hit], random: Random) -> list[Hit]:
    """A stretch of ordinary text, such as a careless word list would hit, if one is found."""
    start = random.randrange(len(example.text) + 1)
    text = example.text[start:][: random.randint(1, random.randint(2, _LONGEST_DECOY))].rstrip()
    end = start + len(text)
    is_taken = any(hit.start < end and start < hit.end for hit in hits) or example.marked(
        start, end
    )
    return (
        []
        if is_taken or not text[:1].isalnum()
        else [Hit(message, start, end, _DECOY, 0, AS_LISTED)]
    )
