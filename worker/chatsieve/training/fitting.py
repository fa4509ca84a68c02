"""The training loop, and reading a trained network's answers."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

import torch
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LambdaLR
from tqdm import tqdm

from chatsieve.lexicon import Lexicon
from chatsieve.training.augmenting import Augmenter, spliced
from chatsieve.training.corpora import Pool
from chatsieve.training.examples import Example
from chatsieve.training.inventing import planted
from chatsieve.training.learner import Learner
from chatsieve.training.losses import loss_of
from chatsieve.training.network import Logits
from chatsieve.training.packing import Packed, hits_by_message, pack
from chatsieve.training.recipe import Schedule

_SPLICED, _PLANTED = 0.2, 0.2  # of the first pool, whose lines are fully marked
_WARM_UP = 0.05


def fit(
    learner: Learner,
    pools: Sequence[Pool],
    lexicon: Lexicon,
    schedule: Schedule,
    random: Random,
    swap: Mapping[str, Sequence[str]] = {},
    teachers: Sequence[Learner] = (),
    title: str = "training",
) -> None:
    """`pools[0]` holds the written lines."""
    swear_words = _swear_words(pools, lexicon)
    augmenter = Augmenter(random, swear_words, swap)
    dense = [value for name, value in learner.named_parameters() if name != "rows"]
    optimisers = (
        torch.optim.AdamW(dense, schedule.rate, weight_decay=0.05, fused=True),
        torch.optim.SparseAdam([learner.rows], schedule.embedding_rate),
    )
    steps = schedule.epochs * -(-len(_epoch(pools, swear_words, random)) // schedule.batch)
    rates = [rise_and_fall(optimiser, steps, _WARM_UP) for optimiser in optimisers]
    learner.train()
    with tqdm(total=steps, desc=title, unit="batch", mininterval=1) as progress:
        for _ in range(schedule.epochs):
            examples = _epoch(pools, swear_words, random)
            for start in range(0, len(examples), schedule.batch):
                varied = list(map(augmenter.vary, examples[start : start + schedule.batch]))
                packed = pack(varied, lexicon, learner.encode, random)
                loss = loss_of(learner, packed, teachers)
                learner.zero_grad()
                torch.autograd.backward(loss)
                for optimiser, rate in zip(optimisers, rates, strict=True):
                    optimiser.step()
                    rate.step()
                progress.update()
    learner.eval()


def rise_and_fall(optimiser: Optimizer, steps: int, warm_up: float) -> LambdaLR:
    """The rate rises over the `warm_up` share of the steps, then falls to 0."""
    return LambdaLR(optimiser, lambda step: min((step + 1) / (warm_up * steps), 1 - step / steps))


@torch.no_grad()
def read(
    learner: Learner, examples: Sequence[Example], lexicon: Lexicon
) -> Iterator[tuple[Packed, Logits]]:
    """The learner's logits, batch by batch, without their blank rows."""
    for start in range(0, len(examples), 256):
        packed = pack(examples[start : start + 256], lexicon, learner.encode)
        yield packed, Logits(*(logits[1:] for logits in learner(*packed.inputs)))


def _epoch(pools: Sequence[Pool], swear_words: Sequence[str], random: Random) -> list[Example]:
    examples: list[Example] = []
    for pool, share in pools:
        times, rest = divmod(share, 1)
        examples += pool * int(times) + random.sample(pool, round(rest * len(pool)))
    written, share = pools[0]
    splices = round(_SPLICED * share * len(written))
    examples += (spliced(*random.choices(written, k=2)) for _ in range(splices))
    # Any term, and the words that people really use, as often as they do.
    used = [each.text[mark.start : mark.end] for each in written for mark in each.marks]
    for words in filter(None, (swear_words, used)):
        for example in random.choices(written, k=round(_PLANTED / 2 * share * len(written))):
            examples.append(planted(example, random.choice(words), random))
    random.shuffle(examples)
    return examples


def _swear_words(pools: Sequence[Pool], lexicon: Lexicon) -> list[str]:
    """The lexicon's terms that the data never shows in an innocent use."""
    examples = [each for pool, _ in pools for each in pool if each.swears == 0]
    innocent = set()
    for example, hits in zip(
        examples, hits_by_message(lexicon, [each.text for each in examples]), strict=True
    ):
        for hit in hits:
            label = example.marked(hit.start, hit.end)
            if (example.swears if label is None else label) == 0:
                innocent.add(hit.entry.term)
    return [entry.term for entry in lexicon.entries if entry.hides and entry.term not in innocent]
