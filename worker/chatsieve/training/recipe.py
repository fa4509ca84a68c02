"""The recipe: which data a bundle learns from, and how. See models/ko/recipe.toml."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from chatsieve.errors import ChatsieveError
from chatsieve.model.bundle import Shape

Task = Literal["abuse", "sentiment", "offensiveness", "side", "swears", "threatens"]


class Label(Struct, forbid_unknown_fields=True):
    """The first pattern that is found in the column gives the value. None does: unknown."""

    values: dict[str, float]
    column: str = "text"


class Corpus(Struct, forbid_unknown_fields=True):
    """A public CSV file with `text` and `split` columns."""

    path: str
    labels: dict[Task, Label] = {}
    text: str = "text"
    clean: bool = False  # nothing in it is abusive
    clean_without_hits: bool = False  # nor in the rows that have no hit
    # Hits that cut a word are innocent in the rows where this gives 1.
    cut_words: Label | None = None
    # How often an epoch sees each row that has a hit, and each that has none.
    with_hits: float = 1
    without_hits: float = 1
    weight: float = 1
    longest: int = 300
    calibrates: bool = False  # its `dev` rows set the score's scale, and the grader learns from it
    graded: float = 0  # the share of its rows that the grader reads, if they have a hit
    crops: int = 0  # and how many runs of words from each


class Schedule(Struct, forbid_unknown_fields=True):
    epochs: int = 4
    batch: int = 256
    rate: float = 4e-3
    embedding_rate: float = 6e-3
    dropout: float = 0.15
    ngram_dropout: float = 0.3


class Teachers(Struct, forbid_unknown_fields=True):
    """Wider networks, trained first, whose mean answers the shipped one also learns."""

    count: int = 0
    embedding: int = 48
    filters: int = 24
    schedule: Schedule = msgspec.field(default_factory=Schedule)


class Grading(Struct, forbid_unknown_fields=True):
    """A pretrained encoder that learns the calibrating corpus, then grades rows for the CNN."""

    encoder: str  # a folder, or a name on Hugging Face
    layers: int  # how many of its lowest are kept
    epochs: int = 2
    weight: float = 1  # of a graded row, as the CNN learns


class Recipe(Struct, forbid_unknown_fields=True):
    language: str
    corpus: list[Corpus]
    seed: int = 0
    shape: Shape = Shape()
    schedule: Schedule = msgspec.field(default_factory=Schedule)
    teachers: Teachers = msgspec.field(default_factory=Teachers)
    grading: Grading | None = None
    written: float = 2  # how often an epoch sees each line in data/*.tsv
    short_weight: float = 1  # of the short ones among them
    labelled: float = 1  # how often it sees each row of hit-labels.tsv, beyond its corpus's share
    invented: int = 0  # how many accidents an epoch sees, and how many scraps; see `inventing`
    invented_weight: float = 1
    hiding_bias: float = 0  # added to the logit that hides a hit, once it is trained
    # Words that say nothing about abuse, and what to put in their place now and then.
    swap: dict[str, list[str]] = {}


def read_recipe(path: Path) -> Recipe:
    try:
        return msgspec.toml.decode(path.read_bytes(), type=Recipe)
    except msgspec.DecodeError as error:
        raise ChatsieveError(f"{path}: {error}") from None
