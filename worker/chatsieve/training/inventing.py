"""Makes examples out of clean text, of the kinds that the data seldom shows."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from chatsieve.lexicon import Entry
from chatsieve.training.examples import Example, Mark, word_spans

_LONGEST_PART = 3
_CONTEXT = 12  # characters kept on either side


def accidents(
    clean: Sequence[str], entries: Sequence[Entry], count: int, random: Random
) -> list[Example]:
    """Terms that form where one word ends and the next begins, as 시발 does in 다시 발로.

    Each joins two real contexts. The likelier an accident, the more often it is made.
    """
    endings: dict[str, list[str]] = defaultdict(list)
    beginnings: dict[str, list[str]] = defaultdict(list)
    for text in clean:
        for start, end in word_spans(text):
            # Parts of words only: "시 발" is a disguise.
            for length in range(1, min(_LONGEST_PART + 1, end - start)):
                endings[text[end - length : end]].append(text[max(0, end - _CONTEXT) : end])
                beginnings[text[start : start + length]].append(text[start : start + _CONTEXT])
    cuts = [
        (endings[term[:cut]], beginnings[term[cut:]], cut, len(term))
        for term in (entry.term for entry in entries if entry.hides and not entry.term.isascii())
        for cut in range(1, len(term))
        if term[:cut] in endings and term[cut:] in beginnings
    ]
    weights = [(len(before) * len(after)) ** 0.4 for before, after, *_ in cuts]
    made = []
    for before, after, cut, length in random.choices(cuts, weights, k=count) if cuts else ():
        left, right = random.choice(before), random.choice(after)
        gap = random.choice(("", " "))
        mark = Mark(len(left) - cut, len(left + gap) + length - cut, 0)
        made.append(Example(left + gap + right, abuse=0, offensiveness=0, marks=(mark,)))
    return made


def scraps(clean: Sequence[str], count: int, random: Random) -> list[Example]:
    """Messages of no or few characters, which chat is full of and corpora lack."""
    words = (random.choice([*text.split(), ""]) for text in random.choices(clean or [""], k=count))
    return [Example(word[: random.randint(1, 4)], abuse=0, offensiveness=0) for word in words]


def planted(example: Example, word: str, random: Random) -> Example:
    """A fully marked message with a swear word put between two of its words."""
    text = f"{example.text} "
    gaps = [0, *(place + 1 for place, char in enumerate(text) if char == " ")]
    at = random.choice(
        [gap for gap in gaps if not any(m.start < gap < m.end for m in example.marks)]
    )
    shift = len(word) + 1
    moved = (
        Mark(start + shift, end + shift, hidden) if start >= at else Mark(start, end, hidden)
        for start, end, hidden in example.marks
    )
    return replace(
        example,
        text=f"{text[:at]}{word} {text[at:]}"[:-1],
        abuse=1,
        offensiveness=example.offensiveness if example.offensiveness == 1 else None,
        marks=(*moved, Mark(at, at + len(word), 1)),
    )
