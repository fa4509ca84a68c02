"""What the desk reads from its topics and writes to them."""

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from chatsieve import rawjson
from chatsieve.errors import ChatsieveError
from chatsieve.events import (
    CAUSES,
    MAX_META_DEPTH,
    NO_META,
    SCHEMA,
    Decision,
    Escalation,
    Id,
    encode,
)

DecisionId = Annotated[str, Meta(min_length=1, max_length=300)]
Note = Annotated[str, Meta(max_length=1000)]
Outcome = Literal["uphold", "overturn"]
T = TypeVar("T")


class RecordError(ChatsieveError, ValueError):
    """A record that the desk cannot use. It goes to the dead letters."""


class Review(Struct, kw_only=True):
    """A moderator's ruling. `decision` is needed only for one that the desk does not hold."""

    schema: Literal[1] = 1
    decision_id: DecisionId
    ruling: Outcome
    moderator: Annotated[str, Meta(min_length=1, max_length=100)]
    note: Note | None = None
    decision: Escalation | None = None


class Ruling(Review, kw_only=True):
    """A review as it is archived. `origin` is its topic, partition and offset."""

    origin: str
    ruled_at: int

    def is_replay_up_to(self, applied: "Ruling") -> bool:
        """Whether this is `applied` again, or came before it. A topic made anew reuses offsets."""
        partition, _, offset = self.origin.rpartition(":")
        applied_partition, _, applied_offset = applied.origin.rpartition(":")
        return (
            partition == applied_partition
            and int(offset) <= int(applied_offset)
            and self.ruled_at <= applied.ruled_at
        )


class Correction(Decision, kw_only=True):
    moderator: str


class Offender(Struct, kw_only=True):
    schema: Literal[1] = 1
    user_id: Id
    count: int
    decision_ids: list[str]
    first_at: int
    last_at: int


def read_escalation(value: bytes | None, room: int) -> Escalation:
    return _fitted(_decode(value, Escalation), room)


def read_review(value: bytes | None, room: int, origin: str, ruled_at: int) -> Ruling:
    review = _decode(value, Review)
    if review.decision:
        if review.decision.decision_id != review.decision_id:
            raise RecordError("`decision` has another decision_id")
        review.decision = _fitted(review.decision, room)
    return Ruling(**asdict(review), origin=origin, ruled_at=ruled_at)


def _decode(value: bytes | None, kind: type[T]) -> T:
    """Reviews come from the same producers as events, with the same framing and half emoji."""
    value = rawjson.without_lone_surrogates(rawjson.without_framing(value or b""))
    try:
        return msgspec.json.decode(value.decode(), type=kind)
    except (ValueError, RecursionError) as error:
        raise RecordError(str(error)[:200]) from None


def _fitted(decision: Escalation, room: int) -> Escalation:
    """A record that a broker refused would stop the desk, so a huge decision is slimmed."""
    if decision.schema != SCHEMA:
        raise RecordError(f"this release reads schema {SCHEMA} only")
    if not 0 < len(decision.decision_id) <= 300:
        raise RecordError("decision_id must have 1 to 300 characters")
    if rawjson.deeper_than(bytes(decision.meta), MAX_META_DEPTH):
        decision = replace(decision, meta=NO_META)  # inside a case, it might not be read back
    for slimmed in (
        decision,
        replace(decision, spans=[]),
        replace(decision, spans=[], meta=NO_META),
    ):
        if len(encode(slimmed)) <= room:
            return slimmed
    raise RecordError(f"the decision is over {room} bytes")


def user_of(decision: Decision) -> str | None:
    return None if decision.user_id is None else str(decision.user_id)


def was_examined(decision: Decision) -> bool:
    """False for a refused event, whose escalation says nothing about its text or its writer."""
    return not any(reason in CAUSES for reason in decision.reasons)


def is_offensive(decision: Decision, outcome: Outcome) -> bool:
    return (decision.action == "allow") == (outcome == "overturn")


def correction(decision: Escalation, ruling: Ruling) -> Correction:
    """What stands after `ruling`: the opposite of the decision, or the decision once more."""
    fields = asdict(replace(decision, decided_at=ruling.ruled_at))
    original_text = fields.pop("original_text")
    if ruling.ruling == "uphold":
        fields |= {"reasons": [*decision.reasons, "upheld"]}
    elif decision.action == "allow":
        fields |= {"action": "escalate", "reasons": ["overturned"]}
    else:
        fields |= {"action": "allow", "reasons": ["overturned"], "text": original_text, "spans": []}
    return Correction(**fields, moderator=ruling.moderator)
