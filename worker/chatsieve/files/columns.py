"""Finding the header of a table, and the wanted columns in it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from chatsieve.files.source import Source

Row = tuple[int, list[str]]  # The line number and the cells.
MOST_TITLE_ROWS = 3


def plain(name: str) -> str:
    """A column name or a label without its letter case, width, spacing and joining marks."""
    return re.sub(r"[\s_?]|(?<=\w)-", "", unicodedata.normalize("NFKC", name).casefold())


@dataclass(frozen=True)
class Column:
    """A wanted column. Its `name` wins over any of its `aliases`, which are all equal."""

    name: str
    aliases: tuple[str, ...] = ()
    option: str = ""  # The flag that names it.
    required: bool = False

    def named(self, name: str | None) -> "Column":
        return self if name is None else replace(self, name=name, aliases=(), required=True)

    @property
    def position(self) -> int | None:
        """The index, where the user gave a column's number: the table then has no header."""
        return int(self.name) - 1 if re.fullmatch("[1-9][0-9]{0,3}", self.name) else None

    def matches(self, header: Sequence[str]) -> list[int]:
        names = [plain(cell) for cell in header]
        exact = [index for index, name in enumerate(names) if name == plain(self.name)]
        return exact or [index for index, name in enumerate(names) if name in self.aliases]

    def locate(self, source: Source, header: Row) -> int | None:
        line, names = header
        if self.position is not None:
            return self.position
        found = self.matches(names)
        hint = f": name one with {self.option}" if self.option else ""
        if len(found) > 1:
            rivals = _listed([names[index] for index in found])
            raise source.error(f"several columns could be {self.name!r} ({rivals}){hint}", line)
        if not found and self.required:
            raise source.error(f"no column {self.name!r} among {_listed(names)}{hint}", line)
        return found[0] if found else None


def find_header(rows: Sequence[Row], key: Column) -> Row | None:
    """The fullest row that names the `key` column: a title may name it too, but stands alone."""
    header = max((row for row in rows if key.matches(row[1])), key=width, default=None)
    if header and width(header) == 1 and len(above(header, rows)) > MOST_TITLE_ROWS:
        return None  # In a single column, this is a player who wrote "chat".
    return header


def above(header: Row, rows: Sequence[Row]) -> list[Row]:
    """The rows above `header` that are as full as it, and so could be data."""
    return [row for row in rows if row[0] < header[0] and width(row) >= width(header)]


def width(row: Row) -> int:
    """The filled cells, and the nameless one that pandas puts over its index."""
    return len(row[1]) if all(map(str.strip, row[1][1:])) else filled(row)


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row[1])


def pick(cells: Sequence[str], places: Sequence[int | None]) -> list[str]:
    return ["" if place is None or place >= len(cells) else cells[place] for place in places]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:30]) for name in names[:20] if name.strip()) or "no names"


def _words(text: str) -> tuple[str, ...]:
    return tuple(map(plain, text.split()))


TEXT = Column(
    "text",
    _words(
        "message messages msg chat chats comment comments content contents body sentence utterance "
        "chat_text chat_message message_text comment_text original_text "
        "텍스트 메시지 메세지 채팅 채팅내용 채팅메시지 대화 대화내용 내용 댓글 댓글내용 문장 본문 "
        "ข้อความ ข้อความแชท แชท แชต ความคิดเห็น คอมเมนต์ เนื้อหา"
    ),
    "--text-column",
    required=True,
)
TERM = replace(
    TEXT,
    name="term",
    aliases=_words(
        "terms word words keyword keywords text bad_word bad_words banned_word banned_words "
        "금칙어 금지어 단어 키워드 คำ คำหยาบ คำต้องห้าม"
    ),
)
# Only names for which yes means abusive. A column such as `ok` would turn every label around.
LABEL = Column(
    "label",
    _words(
        "labels abuse abusive toxic hate offensive profane profanity bad flagged violation "
        "is_abuse is_abusive is_toxic is_offensive is_profane is_bad "
        "라벨 레이블 욕설 욕설여부 비속어 비속어여부 악플 악플여부 제재 제재여부 "
        "ป้ายกำกับ หยาบ หยาบคาย คำหยาบ"
    ),
    "--label-column",
    required=True,
)
# What stands beside the text in a header, and hardly in a line of chat.
BESIDE_TEXT = Column("id", _words("user_id user channel_id channel label time timestamp date"))
OFFENSIVENESS = Column("offensiveness")
SPLIT = Column("split")
