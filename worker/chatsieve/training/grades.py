"""`grades.tsv`: what the grader made of stretches of public rows, without their text.

A line is a row's fingerprint, a start, an end, and abuse and offensiveness in percent.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

from chatsieve.training.examples import SHORT, Example, word_spans
from chatsieve.training.written import fingerprint

_FILE = "grades.tsv"


class Stretch(NamedTuple):
    row: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.row[self.start : self.end]


def stretches(row: str, crops: int, random: Random) -> set[Stretch]:
    """The whole row, and up to so many runs of its words, which teach what each part adds."""
    found = {Stretch(row, 0, len(row))}
    words = word_spans(row)
    for _ in range(crops if len(words) > 2 else 0):
        length = random.randint(max(2, len(words) // 4), len(words) - 1)
        first = random.randint(0, len(words) - length)
        found.add(Stretch(row, words[first][0], words[first + length - 1][1]))
    # Short text is left to the written lines, which judge it as a game would.
    return {stretch for stretch in found if stretch.end - stretch.start > SHORT}


def write_grades(folder: Path, graded: Sequence[Stretch], grades: Iterable[list[float]]) -> None:
    lines = (
        f"{fingerprint(row)}\t{start}\t{end}\t{abuse * 100:.0f}\t{offensiveness * 100:.0f}\n"
        for (row, start, end), (abuse, offensiveness) in zip(graded, grades, strict=True)
    )
    (folder / _FILE).write_text("".join(sorted(lines)), "utf-8")


def read_grades(folder: Path, rows: Iterable[str], weight: float) -> list[Example]:
    """The graded stretches of these rows."""
    texts = {fingerprint(row): row for row in rows}
    examples = []
    for line in (folder / _FILE).read_text("utf-8").splitlines():
        name, *numbers = line.split("\t")
        start, end, abuse, offensiveness = map(int, numbers)
        if name in texts:
            grades = abuse / 100, None, offensiveness / 100
            # Never quite 0, which would clear every hit and not only lower the strongest.
            swears = max(abuse / 100, 0.002)
            examples.append(Example(texts[name][start:end], *grades, swears=swears, weight=weight))
    return examples
