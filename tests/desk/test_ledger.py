import asyncio
import json

import pytest
from tests.desk.helpers import decoded, escalation, review
from tests.schemas import validator

from chatsieve.desk import ledger
from chatsieve.desk.records import read_escalation, read_review
from chatsieve.desk.strikes import REMEMBERED
from chatsieve.events import NO_META, encode
from chatsieve.settings import Settings

MINUTE = 60_000


class Bench:
    """A ledger on plain tables, which checks all that it publishes against the schemas."""

    def __init__(self, **settings):
        self.cases, self.strikes = {}, {}
        self.out = {"correction": [], "offender": [], "ruling": []}
        self.refusing = None
        self.ledger = ledger.Ledger(Settings(**settings), self.cases, self.strikes, self._publish)

    async def _publish(self, topic, _key, record):
        kind = topic.removeprefix("moderation.").removesuffix("s")
        if kind == self.refusing:
            raise ConnectionError
        self.out[kind].append(json.loads(encode(record)))
        validator(kind).validate(self.out[kind][-1])

    def escalate(self, *numbers, minute=0, now=0, **fields):
        for number in numbers:
            decision = decoded(number, event_at=minute * MINUTE, **fields)
            asyncio.run(self.ledger.escalate(decision, now))

    def review(self, number, ruling="overturn", offset=0, at=5, **fields):
        value = json.dumps(review(number, ruling, **fields)).encode()
        asyncio.run(self.ledger.review(read_review(value, 10_000, f"r:0:{offset}", at), 0))

    @property
    def reports(self):
        return [[int(it.split(":")[2]) for it in r["decision_ids"]] for r in self.out["offender"]]

    @property
    def corrections(self):
        return [(it["action"], it["text"]) for it in self.out["correction"]]


@pytest.fixture
def desk():
    return Bench()


def test_every_third_escalation_in_the_window_is_reported(desk):
    desk.escalate(*range(1, 9))
    assert desk.reports == [[1, 2, 3], [4, 5, 6]]
    assert desk.ledger.is_offender("u-1")


def test_a_repeat_counts_once_even_after_the_queue_has_dropped_it():
    desk = Bench(queue_size=1)
    desk.escalate(1, 2, 1, 2, 1)
    assert desk.reports == []
    desk.escalate(3, 1, 2, 3)
    assert desk.reports == [[1, 2, 3]]


def test_a_replay_longer_than_a_record_remembers_reports_nothing_again(desk):
    for _ in range(2):
        for number in range(REMEMBERED + 50):
            desk.escalate(number, minute=number)
    assert len(desk.reports) == (REMEMBERED + 50) // 3
    assert len(desk.strikes["u-1"].strikes) == REMEMBERED


def test_the_window_slides_on_event_time_in_any_order_of_arrival(desk):
    for number, minute in [(1, 0), (2, 100), (3, 50)]:
        desk.escalate(number, minute=minute)
    assert desk.reports == []
    desk.escalate(4, minute=70)
    assert desk.reports == [[3, 4, 2]]


@pytest.mark.parametrize("fields", [{"user": None}, {"reasons": ["expired"], "score": None}])
def test_anonymous_and_refused_events_are_queued_but_count_against_nobody(desk, fields):
    desk.escalate(1, 2, 3, **fields)
    assert (desk.ledger.cases.open_count, desk.reports) == (3, [])


def test_an_overturned_escalation_no_longer_counts(desk):
    desk.escalate(1, 2)
    desk.review(1)
    desk.escalate(1, 3)
    assert desk.reports == []


def test_an_overturn_that_is_taken_back_counts_again_but_is_reported_once(desk):
    desk.escalate(1, 2)
    desk.review(1)
    desk.escalate(3)
    desk.review(1, "uphold", 1)
    assert desk.reports == [[1, 2, 3]]
    desk.review(1, "overturn", 2)
    assert not desk.ledger.is_offender("u-1")
    desk.review(1, "uphold", 3)
    desk.escalate(4, 5)
    assert (desk.reports, desk.ledger.is_offender("u-1")) == ([[1, 2, 3]], True)


def test_an_overturn_is_corrected_to_the_original_text_once_and_stays_closed(desk):
    desk.escalate(1, meta={"shard": 2**70}, user=2**63)
    desk.review(1)
    desk.review(1)
    desk.escalate(1)
    (correction,) = desk.out["correction"]
    assert desk.corrections == [("allow", "나쁜 말")]
    assert (correction["meta"], correction["user_id"]) == ({"shard": 2**70}, 2**63)
    assert (desk.ledger.cases.open_count, len(desk.out["ruling"])) == (0, 1)


def test_upholding_corrects_nothing_unless_it_takes_back_an_overturn(desk):
    desk.escalate(1)
    for offset, ruling in enumerate(["uphold", "overturn", "overturn", "uphold"]):
        desk.review(1, ruling, offset)
    assert desk.corrections == [("allow", "나쁜 말"), ("escalate", "** 말")]


def test_a_replay_does_not_show_again_what_a_later_ruling_hid(desk):
    desk.escalate(1)
    for _ in range(2):
        desk.review(1, "overturn", offset=9)
        desk.review(1, "uphold", offset=10)
    assert [action for action, _ in desk.corrections] == ["allow", "escalate"]


def test_a_later_review_at_a_reused_offset_is_no_replay(desk):
    desk.escalate(1)
    desk.review(1, "uphold", offset=0, at=5)
    desk.review(1, "overturn", offset=0, at=6)
    assert desk.corrections == [("allow", "나쁜 말")]


def test_a_review_that_outruns_its_escalation_waits_for_it(desk):
    desk.review(1)
    assert (desk.corrections, len(desk.out["ruling"])) == ([], 1)
    desk.escalate(1)
    assert (desk.corrections, desk.ledger.cases.open_count) == ([("allow", "나쁜 말")], 0)


@pytest.mark.parametrize(("action", "corrected"), [("mask", "allow"), ("allow", "escalate")])
def test_a_review_may_bring_a_decision_that_was_never_escalated(desk, action, corrected):
    desk.review(1, decision=escalation(1, action=action))
    assert [it["action"] for it in desk.out["correction"]] == [corrected]


@pytest.mark.parametrize("refused", ["ruling", "correction", "offender"])
def test_a_step_whose_output_failed_is_completed_by_its_repeat(desk, refused):
    def play():
        desk.escalate(1, 2, 3)
        desk.review(3)

    desk.refusing = refused
    with pytest.raises(ConnectionError):
        play()
    desk.refusing = None
    play()
    assert (desk.reports, desk.corrections) == ([[1, 2, 3]], [("allow", "나쁜 말")])


def test_cases_expire_and_then_strikes_do():
    desk = Bench(queue_expiry=60, offender_window=60)
    desk.escalate(1)
    asyncio.run(desk.ledger.expire(MINUTE + 1))
    assert (desk.cases, list(desk.strikes), desk.ledger.dropped["expired"]) == ({}, ["u-1"], 1)
    asyncio.run(desk.ledger.expire(2 * MINUTE + 1))
    assert desk.strikes == {}


def test_past_the_limit_of_strikes_the_longest_quiet_are_forgotten(desk, monkeypatch):
    monkeypatch.setattr(ledger, "MAX_STRIKES", 4)
    for number in (3, 1, 2):
        desk.escalate(number, number + 10, user=number, now=number)
    asyncio.run(desk.ledger.expire(4))
    assert sorted(desk.strikes) == ["2", "3"]


def test_a_review_may_have_a_byte_order_mark_and_half_an_emoji():
    value = json.dumps(review(1, note="cut \ud83d")).encode("utf-8-sig")
    assert read_review(value, 10_000, "r:0:0", 0).note == "cut \ufffd"


def test_meta_too_deep_to_be_read_back_from_a_table_is_left_out():
    value = json.dumps(escalation(1, meta="deep")).replace('"deep"', "[" * 500 + "]" * 500)
    assert read_escalation(value.encode(), 10_000).meta == NO_META
