"""Everything that one batch of records gives rise to, cut to fit where it must be."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from aiokafka import ConsumerRecord, TopicPartition
from msgspec.structs import asdict, replace

from chatsieve.events import (
    NO_META,
    SCHEMA,
    Cause,
    Decision,
    Escalation,
    Event,
    Invalid,
    decision,
    encode,
    encode_into,
    now_ms,
    refusal,
)
from chatsieve.results import Result
from chatsieve.stream import metrics
from chatsieve.stream.layout import Layout
from chatsieve.stream.notes import HEADER_PREFIX, as_headers, origin_of
from chatsieve.stream.outbox import Outbox, Route, headers_size

_TOO_LARGE = Invalid("decision_too_large", "the decision is larger than its topic accepts")
_FAILED = Invalid("internal_error", "moderation failed: see the log")


class Replies:
    """Call `answer` for each partition, then send `outbox`, then call `count`."""

    def __init__(self, layout: Layout, routes: Mapping[str, Route], version: str) -> None:
        self._layout, self._version, self._now = layout, version, now_ms()
        self.outbox = Outbox(routes, self._now)
        self._timestamps: list[int] = []
        self._actions: dict[str, list[str]] = {"chat": [], "comment": []}
        self._refusals: Counter[Cause] = Counter()
        self._dead_letters: Counter[Cause] = Counter()

    def answer(
        self,
        partition: TopicPartition,
        records: Iterable[ConsumerRecord],
        items: Iterable[Event | Invalid],
        results: Iterator[Result | None],
    ) -> None:
        """Takes a result for each item that is an event. None means that the core failed on it."""
        # Every event passes through this loop, so it looks up what it can beforehand.
        topic, number = partition
        source, origin = self._layout.sources[topic].kind, f"{topic}:{number}:"
        usual, now, version = self._layout.decisions, self._now, self._version
        add, actions, timestamps = self.outbox.add, self._actions[source], self._timestamps
        encoded = bytearray()
        for record, item in zip(records, items, strict=True):
            if type(item) is Invalid:  # a quarter of the cost of isinstance
                self._reject(record, source, item)
            elif (result := next(results)) is None:
                self._reject(record, source, replace(_FAILED, event=item))
            else:
                name, event_at = f"{origin}{record.offset}", record.timestamp or now
                made = decision(item, result, name, source, event_at, now, version)
                topic = usual if item.reply_to is None else self._reply_topic(item, made)
                encode_into(made, encoded)
                if not add(topic, number, record.key, encoded, record.headers):
                    self._reject(record, source, replace(_TOO_LARGE, event=item))
                    continue
                actions.append(result.action)
                timestamps.append(event_at)
                if result.action == "escalate":
                    self._escalate(record, made, item.text)

    def count(self) -> None:
        for source, actions in self._actions.items():
            for action in set(actions):
                metrics.EVENTS.labels(source, action).inc(actions.count(action))
        for cause, count in self._refusals.items():
            metrics.REFUSALS.labels(cause).inc(count)
        for cause, count in self._dead_letters.items():
            metrics.DEAD_LETTERS.labels(cause).inc(count)
        metrics.LATENCY.observe(self._timestamps, now_ms())

    def _reject(self, record: ConsumerRecord, source: str, invalid: Invalid) -> None:
        if invalid.cause != "expired":  # nothing is wrong with that record
            self._dead_letter(record, invalid)
        if invalid.event is not None:
            self._refuse(record, source, invalid.event, invalid.cause)

    def _refuse(self, record: ConsumerRecord, source: str, event: Event, cause: Cause) -> None:
        """Answers with `escalate` and no text, in a form that always fits."""
        name, now = origin_of(record), self._now
        event_at = record.timestamp or now
        made = decision(event, refusal(cause), name, source, event_at, now, self._version)
        topic = self._reply_topic(event, made)
        self._actions[source].append(made.action)
        self._timestamps.append(event_at)
        self._refusals[cause] += 1
        key, headers = record.key, record.headers
        # Senders match answers by id and by key, so those are the last to go.
        *forms, bare = _ever_smaller(made)
        attempts = [(form, key, kept) for form in forms for kept in (headers, ())]
        for made, key, kept in (*attempts, (forms[-1], None, ()), (bare, None, ())):
            if self.outbox.add(topic, record.partition, key, encode(made), kept):
                break
        self._escalate(record, made, event.text)

    def _reply_topic(self, event: Event, made: Decision) -> str:
        """Notes on the decision when the event names a topic that is not listed."""
        if event.reply_to is not None:
            if topic := self._layout.replies.get(event.reply_to):
                return topic
            made.reasons = [*made.reasons, "unknown_reply_to"]
        return self._layout.decisions

    def _escalate(self, record: ConsumerRecord, made: Decision, original_text: str) -> None:
        topic = self._layout.escalations
        for form, text in _escalation_forms(made, original_text, self.outbox.routes[topic].room):
            key = None if form.user_id is None else str(form.user_id).encode()
            value = encode(Escalation(**asdict(form), original_text=text))
            if self.outbox.add(topic, record.partition, key, value):
                return

    def _dead_letter(self, record: ConsumerRecord, invalid: Invalid) -> None:
        self._dead_letters[invalid.cause] += 1
        topic, key, value = self._layout.dead_letters, record.key, record.value
        notes = {
            "schema": SCHEMA,
            "cause": invalid.cause,
            "detail": invalid.detail[:200],
            "origin": origin_of(record),
        }
        theirs = [header for header in record.headers if not header[0].startswith(HEADER_PREFIX)]
        if self.outbox.add(topic, record.partition, key, value, [*theirs, *as_headers(notes)]):
            return
        ours = as_headers({**notes, "truncated": len(value or b"")})
        room = self.outbox.routes[topic].room - headers_size(ours)
        if (envelope := len(key or b"") + headers_size(theirs)) > room // 2:
            key, theirs, envelope = None, [], 0
        cut = value and value[: room - envelope]
        self.outbox.add(topic, record.partition, key, cut, [*theirs, *ours])


def _ever_smaller(made: Decision) -> Iterator[Decision]:
    """The last holds nothing that a sender chose but the text."""
    yield made
    yield (made := replace(made, meta=NO_META))
    yield (made := replace(made, user_id=None, channel_id=None))
    yield replace(made, id=made.decision_id)


def _escalation_forms(made: Decision, original: str, room: int) -> Iterator[tuple[Decision, str]]:
    yield made, original
    # JSON spends at most 6 bytes on a character, so each text then takes under a third of the room.
    length = room // 20
    for form in _ever_smaller(replace(made, text=made.text[:length], spans=[])):
        yield form, original[:length]
