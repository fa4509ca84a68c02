"""Events in and decisions out, as JSON: shared by the worker, `chatsieve moderate` and HTTP."""

import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, final, get_args

import msgspec
from msgspec import Meta, Raw, Struct

from chatsieve import rawjson
from chatsieve.results import Action, Result, Span

if TYPE_CHECKING:
    from chatsieve.moderator import Moderator
    from chatsieve.settings import EventField

SCHEMA = 1
MAX_META_DEPTH = 32
NO_META = Raw()

# Why an event was answered with `escalate` and an empty text, without being examined.
Cause = Literal[
    "empty_record",
    "invalid_utf8",
    "invalid_json",
    "not_an_object",
    "missing_text",
    "invalid_field",
    "text_too_long",
    "meta_too_deep",
    "decision_too_large",
    "expired",
    "internal_error",
]
CAUSES: tuple[Cause, ...] = get_args(Cause)

Id = str | int
_ID_RANGE = range(-(2**63), 2**64)  # signed or unsigned
_ID_FIELDS = ("id", "user_id", "channel_id")
# msgspec cannot state a bound past int64, so the upper half of uint64 takes the slow path.
_SignedId = str | Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]


class Event(Struct, gc=False):
    text: str
    id: _SignedId | None = None
    user_id: _SignedId | None = None
    channel_id: _SignedId | None = None
    policy: str | None = None
    reply_to: str | None = None
    meta: Raw = NO_META  # kept as bytes, so that every number comes back as it was sent


@final
class Invalid(Struct):
    """A record that is not a valid event. `detail` never quotes it.

    `event` holds the usable fields when a sender is waiting for an answer, and is None otherwise.
    """

    cause: Cause
    detail: str
    event: Event | None = None


class Decision(Struct, gc=False, omit_defaults=True):
    schema: int
    id: Id
    decision_id: str
    action: Action
    text: str
    spans: list[Span]
    score: float | None
    reasons: list[str]
    source: str
    event_at: int
    decided_at: int
    version: str
    user_id: Id | None = None
    channel_id: Id | None = None
    meta: Raw = NO_META


class Escalation(Decision, kw_only=True):
    original_text: str


_encoder = msgspec.json.Encoder()
encode, encode_into = _encoder.encode, _encoder.encode_into


class EventReader:
    """Turns bytes into events. `fields` maps our field names to a studio's own."""

    def __init__(self, fields: Mapping["EventField", str], max_text_length: int) -> None:
        renamed: dict[str, str] = dict(fields.items())
        specs = msgspec.structs.fields(Event)
        self._names = {spec.name: renamed.get(spec.name, spec.name) for spec in specs}
        self._max_text_length = max_text_length
        layout = [(s.name, s.type) if s.required else (s.name, s.type, s.default) for s in specs]
        mapped: Any = msgspec.defstruct("Event", layout, bases=(Event,), rename=self._names)
        self._decode = msgspec.json.Decoder(mapped).decode

    def read(self, value: bytes | None) -> Event | Invalid:
        """Never raises, and takes time in proportion to the length."""
        if not value:
            return Invalid("empty_record", "the record has no value")
        try:
            event: Event = self._decode(value)
            if event.meta is not NO_META:
                value.decode()  # msgspec does not check the UTF-8 of what it leaves raw
        except (ValueError, RecursionError):
            return self._read_field_by_field(value)
        if event.meta is NO_META and len(event.text) <= self._max_text_length:
            return event
        return self._within_limits(event)

    def _within_limits(self, event: Event) -> Event | Invalid:
        meta = bytes(event.meta)
        if meta == b"null":
            event.meta = NO_META
        elif rawjson.deeper_than(meta, MAX_META_DEPTH):
            event.meta = NO_META
            return Invalid("meta_too_deep", f"meta is over {MAX_META_DEPTH} levels deep", event)
        if len(event.text) > self._max_text_length:
            event.text = event.text[: self._max_text_length]
            return Invalid("text_too_long", f"text is over {len(event.text)} code points", event)
        return event

    def _read_field_by_field(self, value: bytes) -> Event | Invalid:
        """The second look at a refused record: serve it, or find out whom to answer."""
        value = rawjson.without_framing(value)
        readable = value.decode(errors="replace").encode()
        problem = None if readable == value else Invalid("invalid_utf8", "not valid UTF-8")
        # Cut just past the limit, which leaves a meta that is too deep still too deep.
        readable = rawjson.pruned(rawjson.without_lone_surrogates(readable), MAX_META_DEPTH + 2)
        try:
            members = msgspec.json.decode(readable, type=dict[str, Raw])
        except msgspec.ValidationError:
            return problem or Invalid("not_an_object", "the value is not a JSON object")
        except ValueError:
            return problem or Invalid("invalid_json", "the value is not JSON")

        event = Event("")
        for field, name in self._names.items():
            member = members.get(name)
            if member is not None and bytes(member) != b"null":
                problem = self._fill(event, field, member) or problem
            elif field == "text":
                problem = problem or Invalid("missing_text", f"{name} is missing or null")
        checked = self._within_limits(event)
        if problem is None:
            return checked
        return Invalid(problem.cause, problem.detail, None if event.id is None else event)

    def _fill(self, event: Event, field: str, member: Raw) -> Invalid | None:
        is_id = field in _ID_FIELDS
        kind: Any = Id if is_id else Raw if field == "meta" else str
        expected = "a string or a 64-bit integer" if is_id else "a string"
        problem = Invalid("invalid_field", f"{self._names[field]} must be {expected}")
        try:
            value = msgspec.json.decode(member, type=kind)
        except ValueError:
            return problem
        oversized = isinstance(value, int) and value not in _ID_RANGE
        if not oversized or field == "id":  # its sender still knows the answer by it
            setattr(event, field, value)
        return problem if oversized else None


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def refusal(cause: Cause) -> Result:
    return Result("escalate", "", reasons=[cause])


def decision(
    event: Event,
    result: Result,
    decision_id: str,
    source: str,
    event_at: int,
    decided_at: int,
    version: str,
) -> Decision:
    # Positional, because this runs for every event.
    return Decision(
        SCHEMA,
        decision_id if event.id is None else event.id,
        decision_id,
        result.action,
        result.text,
        result.spans,
        result.score,
        result.reasons,
        source,
        event_at,
        decided_at,
        version,
        event.user_id,
        event.channel_id,
        event.meta,
    )


def answer(
    moderator: "Moderator",
    items: Sequence[Event | Invalid],
    decision_ids: Sequence[str],
    source: str,
    default_policy: str = "default",
) -> list[Decision]:
    """One decision for each item, in order, for callers that have no dead-letter topic."""
    events = [item for item in items if isinstance(item, Event)]
    policies = [default_policy if event.policy is None else event.policy for event in events]
    results = iter(moderator.moderate([event.text for event in events], policies))
    now, version = now_ms(), moderator.version
    return [
        decision(item, next(results), name, source, now, now, version)
        if isinstance(item, Event)
        else decision(item.event or Event(""), refusal(item.cause), name, source, now, now, version)
        for item, name in zip(items, decision_ids, strict=True)
    ]
