"""A studio's word list as it comes in, and the lexicon file that it becomes."""

import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

from chatsieve.files import Source
from chatsieve.files.columns import MOST_TITLE_ROWS, TERM
from chatsieve.files.document import open_document
from chatsieve.lexicon import TIERS, Entry, LexiconError
from chatsieve.lexicon.entries import normal_form
from chatsieve.lexicon.files import FORMAT, format_term
from chatsieve.lexicon.importing import Choice, Reason
from chatsieve.terminal import excerpt, printable

VISIBLE_ALONE = "NOT HIDDEN when said alone"
_MOST_PROBLEMS = 20
_TRIMMINGS = re.compile(r"[\[\]<>:]|목록|리스트|list|รายการ", re.IGNORECASE)  # of a header

log = logging.getLogger(__name__)


def read_word_list(source: Source, separator: str | None = None) -> list[str]:
    """Every term. One that cannot be an entry stops the import, since skipping would unban it."""
    with open_document(source, TERM) as document:
        rows = [(line, cell.strip()) for line, (cell,) in document.rows() if cell.strip()]
    if rows and rows[0][1].lower() == f"format {FORMAT}":
        raise source.error("this is a lexicon already: use it with --lexicons")
    comments = {line for line, cell in rows if re.match(r"#+(\s|$)", cell)}
    if comments:
        log.warning("%s: lines that start with '# ' are comments: %d", source, len(comments))
    rows = [(line, cell) for line, cell in rows if line not in comments]
    if document.format == "lines" and not source.format:
        rows = _without_header(source, rows)
    if separator:
        separator = separator.replace(r"\t", "\t")
        rows = [(n, part.strip()) for n, cell in rows for part in cell.split(separator)]
    else:
        _refuse_joined(source, rows)
    if not (rows := [(line, term) for line, term in rows if term]):
        raise source.error("the list has no terms")
    problems = []
    for line, term in rows:
        try:
            Entry(term, "always", "custom")
        except LexiconError as error:
            problems.append(f"{source}:{line}: {error}")
    if problems:
        raise LexiconError("\n".join(problems[:_MOST_PROBLEMS]))
    return [unicodedata.normalize("NFC", term) for _, term in rows]


def _without_header(source: Source, rows: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """In plain lines a header looks like a term, and so does a title above it."""
    top = rows[: MOST_TITLE_ROWS + 1]
    headers = [row for row in top if TERM.matches([_TRIMMINGS.sub("", row[1])])]
    if not headers:
        return rows
    (line, header), keep = headers[-1], "pass --format lines if every line is a term"
    if headers != [rows[0]]:
        raise source.error(
            f"'{printable(header)}' looks like a header below a title: delete both, or {keep}",
            line,
        )
    log.warning("%s:%d: '%s' is left out as a header: %s", source, line, printable(header), keep)
    return rows[1:]


def _refuse_joined(source: Source, rows: Sequence[tuple[int, str]]) -> None:
    """A few terms hold a comma as a disguise. Where most do, each line is several things."""
    joined = [(line, cell) for line, cell in rows if re.search(r"\w[,;|\t]\s*\w", cell)]
    if 2 * len(joined) > len(rows):
        line, cell = joined[0]
        raise source.error(
            f"'{excerpt(cell, 30)}' looks like several terms or columns: "
            "pass --separator for terms, or --text-column for a table",
            line,
        )


def lexicon_lines(choices: Sequence[Choice]) -> Iterator[str]:
    """A lexicon file that doubles as the report: each term has its reason beside it."""
    noted = [
        (entry, _note(choice) if entry is choice.entry else "kept from the lexicon")
        for choice in choices
        for entry in choice.entries
    ]
    noted.sort(key=lambda pair: (TIERS.index(pair[0].tier), pair[0].category))
    yield f"format {FORMAT}"
    yield "# Imported from a word list. To hide a term everywhere, move it under [always custom]."
    for choice in choices:
        if not choice.entries:
            yield f"# LEFT OUT: {format_term(choice.term)}  # {choice.evidence}"
    for header, section in groupby(noted, lambda pair: f"[{pair[0].tier} {pair[0].category}]"):
        yield f"\n{header}"
        for entry, note in section:
            yield f"{format_term(entry.term)}  # {note}"


def summary_lines(choices: Sequence[Choice], shown: int = 12) -> Iterator[str]:
    def listing(chosen: Sequence[Choice], meaning: str) -> Iterator[str]:
        if chosen:
            terms = ", ".join(printable(choice.term) for choice in chosen[:shown])
            yield f"{len(chosen):>7,}  {meaning}"
            yield f"{'':>9}{terms}{', …' * (len(chosen) > shown)}"

    yield f"{len(choices):,} distinct terms"
    for reason in Reason:
        yield from listing([choice for choice in choices if choice.reason is reason], reason.value)
    yield from listing(
        [choice for choice in choices if choice.entries and not choice.stopped_alone],
        f"of them all are marked '{VISIBLE_ALONE}': read those before you drop the old list",
    )


def _note(choice: Choice) -> str:
    note = choice.evidence or choice.reason.value
    if normal_form(choice.term) != normal_form(choice.entry.term):
        note = f"stands for {choice.term}, which it finds too"
    return note if choice.stopped_alone else f"{VISIBLE_ALONE}: {note}"
