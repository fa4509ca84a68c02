"""An open file of any format, read as rows of the wanted columns."""

import io
import logging
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from chatsieve.files import delimited, jsonlines, table
from chatsieve.files.columns import BESIDE_TEXT, Column, Row, filled, find_header, width
from chatsieve.files.decoding import HEAD_BYTES, checked, decode, read_lines
from chatsieve.files.source import STDIN, Format, Source

SAMPLE_LINES = 50  # The header is looked for this far down.
_SUFFIXES: dict[str, Format] = {
    ".csv": "csv",
    ".tsv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".xlsx": "xlsx",
    ".xls": "xlsx",  # to be refused as a workbook, and not as text
}

log = logging.getLogger(__name__)


class _Input(io.FileIO):
    """Calls `on_wait` before each read, which on a pipe may block."""

    on_wait: Callable[[], None] | None = None

    def readinto(self, buffer: Any) -> int | None:
        if self.on_wait:
            self.on_wait()
        return super().readinto(buffer)


@contextmanager
def open_document(
    source: Source, key: Column, on_wait: Callable[[], None] | None = None
) -> Iterator["Document"]:
    """Open `source`, whose header names the `key` column.

    On a pipe, `on_wait` is called whenever every row that has arrived was handed out.
    """
    piped = source.path == STDIN
    if piped and sys.stdin is None:
        raise source.error("it is closed: name a file, or pipe one in")
    raw = _Input(sys.stdin.fileno() if piped else source.path, closefd=not piped)
    raw.on_wait = None if raw.seekable() else on_wait
    with io.BufferedReader(raw, HEAD_BYTES) as binary:
        yield Document(source, binary, key.named(source.text_column))


class Document:
    """Read it once, by `lines` or by `rows`. Both leave out what is empty."""

    def __init__(self, source: Source, binary: "io.BufferedReader[Any]", key: Column) -> None:
        self.source, self._binary, self._key = source, binary, key
        named = source.format or _SUFFIXES.get(source.path.suffix.lower())
        self.format: Format = "xlsx"
        if named == "xlsx" or (source.path.is_file() and zipfile.is_zipfile(source.path)):
            return
        text = decode(source, binary)
        # On a pipe, look only at what has arrived: its writer may be waiting for an answer.
        arrived = binary.peek().decode(text.encoding, "ignore").count("\n") or 1
        lines = read_lines(source, text)
        size = SAMPLE_LINES if binary.seekable() else min(arrived, SAMPLE_LINES)
        self._sample = list(islice(lines, size))
        self._lines = chain(self._sample, lines)
        self._dialect = delimited.find_dialect(self._sample, key)
        self.format = named or self._find_format()
        if self.format != "csv":
            jsonlines.refuse_whole_document(source, self._sample)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines of a text file. Bytes that did not decode are lone surrogates."""
        return _numbered(self._lines)

    def rows(self, *others: Column) -> Iterator[Row]:
        """The cells of the key column and of `others`; empty where there is no such column."""
        source, columns = self.source, [self._key, *others]
        if self.format == "xlsx":
            from chatsieve.files import workbook

            rows = workbook.read_rows(source, self._binary, self._key, SAMPLE_LINES)
            sample = [row for row in islice(rows, SAMPLE_LINES) if filled(row)]
            return table.read_columns(source, sample, chain(sample, rows), columns, can_slip=False)
        lines = checked(source, self._lines)
        if self.format == "csv":
            sample = delimited.sample_rows(checked(source, self._sample), self._dialect)
            rows = delimited.read_rows(source, lines, self._dialect)
            return table.read_columns(source, sample, rows, columns, can_slip=True)
        if self.format == "jsonl":
            return jsonlines.read_rows(source, _numbered(lines), columns)
        for column in others:
            if column.required:
                raise source.error(
                    f"read as plain lines, which have no column {column.name!r}: "
                    "for a table, pass --format csv"
                )
        return ((number, [line, *[""] * len(others)]) for number, line in _numbered(lines))

    def _find_format(self) -> Format:
        if jsonlines.is_json_lines(self._sample, self._key):
            return "jsonl"
        rows = delimited.sample_rows(self._sample, self._dialect)
        if self.source.text_column or _has_header(rows, self._key):
            return "csv"
        if len(rows) > 2 and filled(rows[0]) > 1 and len({len(cells) for _, cells in rows}) == 1:
            log.warning("%s: read as plain lines; for a table, pass --text-column", self.source)
        return "lines"


def _has_header(rows: Sequence[Row], key: Column) -> bool:
    header = find_header(rows, key)
    if header is None or width(header) < 2:
        return False
    # "hi, chat" could be a header, so a second name or most other rows must agree.
    place = rows.index(header)
    if place == 0 and BESIDE_TEXT.matches(header[1]):
        return True
    fits = [len(cells) == len(header[1]) for _, cells in rows[place + 1 :]]
    return 2 * sum(fits) > max(len(fits), place)


def _numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    return ((number, line.rstrip("\r\n")) for number, line in enumerate(lines, 1) if line.strip())
