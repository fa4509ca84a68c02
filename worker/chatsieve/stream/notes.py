"""What the worker and the desk say about a record: where it was, and why it was set aside."""

from collections.abc import Mapping
from typing import Any

from chatsieve.stream.outbox import Headers

HEADER_PREFIX = "chatsieve."


def origin_of(record: Any) -> str:
    """Takes aiokafka's records and receipts, and Faust's messages."""
    return f"{record.topic}:{record.partition}:{record.offset}"


def as_headers(notes: Mapping[str, object]) -> Headers:
    return [(HEADER_PREFIX + name, str(note).encode()) for name, note in notes.items()]
