"""Fine-tunes a bundle on a studio's own messages, each labelled yes or no."""

from collections.abc import Sequence
from pathlib import Path

from chatsieve.files import Labelled
from chatsieve.lexicon import Entry, Hit, Lexicon, format_lexicon, read_lexicon
from chatsieve.model.bundle import LEXICON, Bundle
from chatsieve.text import Batch
from chatsieve.text.tables import LANGUAGES, SIGNALS
from chatsieve.training.corpora import Pool
from chatsieve.training.examples import Example
from chatsieve.training.exporting import read_learner, write_bundle
from chatsieve.training.fitting import fit
from chatsieve.training.packing import hits_by_message
from chatsieve.training.pipeline import seeded
from chatsieve.training.recipe import Schedule
from chatsieve.training.watching import watch_terms
from chatsieve.training.written import fingerprint, read_written

LEARNED = "learned.txt"
_SCHEDULE = Schedule(epochs=3, batch=128, rate=5e-4, embedding_rate=5e-3)
_FEWEST_TO_HOLD_OUT = 200
_SHOWINGS_AN_EPOCH, _MOST_REPEATS = 2000, 20  # a small file's rows are repeated
_REHEARSED = 3000  # written lines an epoch, so that the model keeps what it knew


def main_language(rows: Sequence[Labelled]) -> str:
    batch = Batch([row.text for row in rows])
    return max(LANGUAGES, key=lambda language: batch.count(SIGNALS[language])).name


def held_apart(rows: Sequence[Labelled]) -> tuple[list[Labelled], list[Labelled]]:
    """Rows to learn from, and a tenth to measure on, with a text's repeats on one side."""
    sides: tuple[list[Labelled], list[Labelled]] = [], []
    for row in rows:
        is_held = len(rows) >= _FEWEST_TO_HOLD_OUT and int(fingerprint(row.text), 16) % 10 == 0
        sides[is_held].append(row)
    return sides if sides[0] else (sides[1], [])


def fine_tune(source: Bundle, rows: Sequence[Labelled], out: Path, seed: int) -> list[Entry]:
    """Writes the new bundle to `out`, and returns the `watch` terms that it gained."""
    random = seeded(seed)
    written = list(read_written(source.folder))
    learned = watch_terms(rows, Lexicon(source.entries))
    lexicon = Lexicon([*source.entries, *learned])
    examples = list(map(_example, rows, hits_by_message(lexicon, [row.text for row in rows])))
    pools = [
        Pool(written, min(1, _REHEARSED / max(1, len(written)))),
        Pool(examples, min(_MOST_REPEATS, max(1, _SHOWINGS_AN_EPOCH // len(examples)))),
    ]
    learner = read_learner(source, lexicon.entries, _SCHEDULE)
    fit(learner, pools, lexicon, _SCHEDULE, random)
    manifest = source.manifest
    write_bundle(learner, manifest.calibration, manifest.language, source.folder, out)
    if learned:
        path = out / LEXICON / LEARNED
        earlier = read_lexicon(path) if path.exists() else []
        path.write_text(format_lexicon([*earlier, *learned]), "utf-8")
    return learned


def _example(row: Labelled, hits: Sequence[Hit]) -> Example:
    graded = None if row.offensiveness is None else row.offensiveness / 2
    if not row.abusive:
        return Example(row.text, abuse=0, offensiveness=graded or 0, swears=0, threatens=0)
    if any(hit.entry.hides for hit in hits):
        return Example(row.text, abuse=1, offensiveness=graded, swears=1)
    # With no word to hide, only its score can stop it.
    return Example(row.text, offensiveness=1 if graded is None else graded)
