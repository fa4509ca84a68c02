"""Withholds a fifth of the lexicon, mines the `train` rows, and reports what comes back.

python -m benchmarks.mining CORPORA [BUNDLE...]

Precision rests on mining_labels.tsv (model-labelled): 1 for a swear word, slur, obscenity, insult
or threat, with or without an ending; 0 for a topic, a name, a fragment, or an ordinary word beside
a swear word. A candidate without a label counts as wrong, and is printed so that it can get one.
"""

import csv
import hashlib
from collections import Counter
from pathlib import Path

import click

from chatsieve import Moderator
from chatsieve.files import Source, read_texts
from chatsieve.lexicon import Lexicon, read_lexicon
from chatsieve.lexicon.entries import normal_form
from chatsieve.mining.counting import count
from chatsieve.mining.ranking import SHORTLIST, by_orientation, by_weight, caught, distinct
from chatsieve.model.bundle import shipped_folders
from chatsieve.terminal import excerpt
from chatsieve.text import Batch

CORPORA = {
    "ko": ("kodoli", "curse-detection", "kmhas", "beep", "kda"),
    "th": ("wisesight", "hatethaisent"),  # Never the tweets, which are for evaluation only.
}
LABELS = Path(__file__).with_name("mining_labels.tsv")
DEPTHS = (40, 80, 400)
MIN_COUNT = 2


def train_rows(data, language):
    sources = (Source(data / language / f"{name}.csv", split="train") for name in CORPORA[language])
    return [text for source in sources for text in read_texts(source)]


def is_withheld(term):
    """The ranking's weights were chosen on the fifths with remainders 1 and 2."""
    return hashlib.sha256(normal_form(term).encode()).digest()[0] % 5 == 0


def findable(texts, full, reduced):
    """Withheld terms that are hidden in enough lines, and that no remaining term catches."""
    results = full.moderate(list(dict.fromkeys(texts)))
    lines = Counter(term for result in results for term in {span.term for span in result.spans})
    terms = [term for term, n in lines.items() if n >= MIN_COUNT and is_withheld(term)]
    return {term for term in terms if not term.isascii()} - caught(terms, reduced)


def recovered(full, withheld, candidates):
    """The withheld terms that a candidate spells, or that it would catch."""
    terms = [candidate.term for candidate in candidates]
    entries = [entry for entry in full.lexicon.entries if entry.term in withheld]
    spelled = {hit.entry.term for hit in Lexicon(entries).find(Batch(terms))}
    return spelled | {term for term in withheld if any(found in term for found in terms)}


@click.command(help=__doc__)
@click.argument("data", metavar="CORPORA", type=click.Path(True, False, path_type=Path))
@click.argument("bundles", nargs=-1)
def main(data, bundles):
    with LABELS.open(encoding="utf-8") as file:
        abusive = {
            row["term"]: row["abusive"] == "1" for row in csv.DictReader(file, delimiter="\t")
        }
    shipped = Moderator(bundles)
    # Terms that came from mining these rows would make the experiment circular.
    paths = [path for folder in shipped_folders() for path in folder.glob("lexicon/mined.txt")]
    mined = [entry.term for path in paths for entry in read_lexicon(path)]
    fifth = [e.term for e in shipped.lexicon.entries if e.tier != "allow" and is_withheld(e.term)]
    full, reduced = shipped.with_rules((), mined), shipped.with_rules((), mined + fifth)

    print("| Language | Ranking | Precision at 40 | at 80 | Withheld | In top 40 | 80 | 400 |")
    print("|---|---|---|---|---|---|---|---|")
    unlabelled = {}
    for language in CORPORA:
        texts = train_rows(data, language)
        withheld = findable(texts, full, reduced)
        oriented = by_orientation(count(texts, reduced), reduced, MIN_COUNT)[:SHORTLIST]
        rankings = {"orientation": oriented, "full": by_weight(oriented, reduced)}
        for name, ranking in rankings.items():
            candidates = distinct(ranking, max(DEPTHS))
            right = [abusive.get(candidate.term, False) for candidate in candidates]
            cells = [
                f"{language}, {len(texts):,} lines",
                name,
                *(f"{sum(right[:depth]) / depth:.2f}" for depth in DEPTHS[:2]),
                len(withheld),
                *(len(recovered(full, withheld, candidates[:depth])) for depth in DEPTHS),
            ]
            print("|", " | ".join(map(str, cells)), "|")
            unlabelled |= {
                it.term: it.examples[0] for it in candidates[:80] if it.term not in abusive
            }
    if unlabelled:
        print("\nWithout a label, and counted as wrong:")
        for term, example in unlabelled.items():
            print(term, excerpt(example, 60), sep="\t")


if __name__ == "__main__":
    main()
