"""Reads a recipe's data into pools of examples, each with its share of an epoch."""

import csv
import re
from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from chatsieve.errors import ChatsieveError
from chatsieve.lexicon import Lexicon
from chatsieve.training.examples import SHORT, Example, certainly
from chatsieve.training.grades import Stretch, read_grades, stretches
from chatsieve.training.inventing import accidents, scraps
from chatsieve.training.morphemes import mark_cut_words
from chatsieve.training.packing import hits_by_message
from chatsieve.training.recipe import Corpus, Label, Recipe
from chatsieve.training.written import HitLabels, fingerprint, read_written

_HELD_OUT_ONE_IN = 16


class Graded(NamedTuple):
    """Examples with an offensiveness that training has not seen."""

    for_factors: list[Example]  # of the score's formula
    for_thresholds: list[Example]


class Pool(NamedTuple):
    examples: list[Example]
    share: float  # how often an epoch sees each


def read_pools(recipe: Recipe, folder: Path, data: Path, lexicon: Lexicon) -> list[Pool]:
    """The `train` rows of each corpus under `data`, and the lines written for `folder`."""
    hit_labels = HitLabels(folder)
    written = [
        replace(example, weight=recipe.short_weight) if len(example.text) <= SHORT else example
        for example in read_written(folder)
        if not _is_held_out(example)
    ]
    pools = [Pool(written, recipe.written)]
    public: list[str] = []
    for index, corpus in enumerate(recipe.corpus):
        rows = [
            row for row in _rows(corpus, data, "train") if len(row[corpus.text]) <= corpus.longest
        ]
        texts = [row[corpus.text] for row in rows]
        public += texts
        hits = hits_by_message(lexicon, texts)
        labelled, with_hits, without_hits = [], [], []
        for row, found in zip(rows, hits, strict=True):
            example = _example(row, corpus, index)
            # A label of ours overrules the guess that a whole corpus is clean.
            if richer := hit_labels.applied(Example(example.text) if corpus.clean else example):
                labelled.append(richer)
            elif not found:
                cleared = replace(example, abuse=0, offensiveness=0)
                without_hits.append(cleared if corpus.clean_without_hits else example)
            elif corpus.cut_words and _value(row, corpus.cut_words):
                with_hits.append(mark_cut_words(example, found))
            else:
                with_hits.append(example)
        pools += [
            Pool(labelled, max(corpus.with_hits, recipe.labelled)),
            Pool(with_hits, corpus.with_hits),
            Pool(without_hits, corpus.without_hits),
        ]
    clean = [
        each.text for pool, _ in pools for each in pool if each.abuse == each.offensiveness == 0
    ]
    count, random = recipe.invented * recipe.schedule.epochs, Random(recipe.seed)
    invented = accidents(clean, lexicon.entries, count, random) + scraps(clean, count, random)
    invented = [replace(example, weight=recipe.invented_weight) for example in invented]
    if recipe.grading:
        pools.append(Pool(read_grades(folder, public, recipe.grading.weight), 1))
    return [*pools, Pool(invented, 1 / recipe.schedule.epochs)]


def read_calibrating(recipe: Recipe, data: Path, split: str) -> list[Example]:
    return [
        _example(row, corpus, index)
        for index, corpus in enumerate(recipe.corpus)
        if corpus.calibrates
        for row in _rows(corpus, data, split)
    ]


def read_ungraded(recipe: Recipe, data: Path, lexicon: Lexicon, random: Random) -> list[Stretch]:
    """What the grader should read: only what the lexicon flags ever reaches the CNN."""
    candidates = [
        stretch
        for corpus in recipe.corpus
        for row in _rows(corpus, data, "train")
        if len(row[corpus.text]) <= corpus.longest and random.random() < corpus.graded
        for stretch in sorted(stretches(row[corpus.text], corpus.crops, random))
    ]
    return [*compress(candidates, hits_by_message(lexicon, [it.text for it in candidates]))]


def read_calibration(recipe: Recipe, folder: Path, data: Path) -> Graded:
    """What sets the score's scale: graded `dev` rows, and the written lines that were held out."""
    hit_labels = HitLabels(folder)
    examples = read_calibrating(recipe, data, "dev")
    labelled = (hit_labels.applied(example) or example for example in examples)
    graded = [example for example in labelled if example.offensiveness is not None]
    held_out = [example for example in read_written(folder) if _is_held_out(example)]
    return Graded(graded + held_out, graded)


def _is_held_out(example: Example) -> bool:
    return int(fingerprint(example.text), 16) % _HELD_OUT_ONE_IN == 0


def _rows(corpus: Corpus, data: Path, split: str) -> Iterator[dict[str, str]]:
    path = data / corpus.path
    with path.open(encoding="utf-8", newline="") as file:
        reader = csv.DictReader(file)
        needed = {"split", corpus.text, *(label.column for label in corpus.labels.values())}
        if missing := needed.difference(reader.fieldnames or ()):
            raise ChatsieveError(f"{path} lacks the recipe's columns: {', '.join(sorted(missing))}")
        yield from (row for row in reader if row["split"] == split)


def _value(row: dict[str, str], label: Label) -> float | None:
    cell = row[label.column]
    return next((value for key, value in label.values.items() if re.search(key, cell)), None)


def _example(row: dict[str, str], corpus: Corpus, index: int) -> Example:
    value = {task: _value(row, label) for task, label in corpus.labels.items()}.get
    default = 0 if corpus.clean else None
    sentiment, side = value("sentiment"), value("side")
    return Example(
        row[corpus.text],
        abuse=value("abuse", default),
        sentiment=None if sentiment is None else certainly(int(sentiment)),
        offensiveness=value("offensiveness", default),
        side=None if side is None else (index, side),
        swears=value("swears", default),
        threatens=value("threatens", default),
        weight=corpus.weight,
    )
