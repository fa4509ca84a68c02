"""Desks that join, take over and rebuild their tables, on a real broker."""

from functools import partial

import pytest
from tests.desk.helpers import QUICK, call, escalation, queue_of, review

# A poll is nearly always under way, and outlasts a rebalance, so that Faust discards its records.
# To aiokafka, each desk has polled nothing for a month, like a standby.
LATE_POLLS = """
import asyncio, threading
from aiokafka.consumer.fetcher import Fetcher
from aiokafka.consumer.subscription_state import SubscriptionState

async def fetched_records(self, partitions, timeout, max_records, poll=Fetcher.fetched_records):
    if threading.current_thread() is not threading.main_thread():
        assignment, timeout = self._subscriptions.subscription.assignment, 0
        await asyncio.sleep(0.2)
        if self._subscriptions.reassignment_in_progress or not assignment.active:
            await asyncio.sleep(1)
    return await poll(self, partitions, timeout, max_records)

Fetcher.fetched_records = fetched_records
SubscriptionState.fetcher_idle_time = 30 * 86400
"""

# With a patience of half a second, one table takes three times that, and the next never comes.
SLOW_THEN_STUCK = """
import asyncio
from chatsieve.desk import recovery

async def read_to_end(consumer, partitions, read=recovery.read_to_end):
    records = [record async for record in read(consumer, partitions)]
    if not records:
        await asyncio.Future()
    recovery.PATIENCE_SECONDS = 0.5 - %(kafka_session_timeout)s
    for record in records:
        yield record
        await asyncio.sleep(1.5 / len(records))
    print("the slow table is read", flush=True)

recovery.read_to_end, recovery.TICK_SECONDS = read_to_end, 0.25
"""


def values(records, field):
    return {record.json[field] for record in records}


@pytest.fixture
def inject(tmp_path, monkeypatch):
    """Runs code at the start of each desk."""
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return (tmp_path / "sitecustomize.py").write_text


def test_nothing_is_lost_when_a_standby_joins_under_load_and_then_takes_over(
    chatsieve, client, inject
):
    opened, ruled = [], []
    send = partial(client.send, config={"enable.idempotence": False})  # which starts sooner

    def escalate(count):
        numbers = range(len(opened), len(opened) + count)
        cases = [escalation(number, user=number // 3) for number in numbers]
        send("moderation.escalations", cases, key=lambda it: str(it["user_id"]))
        opened.extend(numbers)

    def overturn(numbers):
        send("moderation.reviews", map(review, numbers), key=lambda it: it["decision_id"])
        ruled.extend(numbers)

    def joined_under_load():
        escalate(9)
        overturn(opened[-3:])
        return "standing by" in second.output and first.output.count('"serving"') > 1

    inject(LATE_POLLS)
    first = chatsieve.start("desk", **QUICK).ready()
    escalate(900)
    queue_of(first, 900)
    second = chatsieve.start("desk", **QUICK)
    first.wait_until(joined_under_load, "the end of the rebalance")
    queue_of(first, len(opened) - len(ruled))
    assert first.get("/readyz")[0] == first.get("/healthz")[0] == second.get("/healthz")[0] == 200
    assert call(second, "/v1/queue")[0] == second.get("/readyz")[0] == 503

    assert call(first, "/v1/reviews", review(899))[0] == 200
    ruled.append(899)
    before = len(opened) - len(ruled)
    overturn(range(600))
    first.wait_until(lambda: call(first, "/v1/queue")[1].get("open", before) < before)
    first.kill()

    expected = {review(number)["decision_id"] for number in ruled}
    for topic in "moderation.corrections", "moderation.rulings":
        records = client.read(topic, until=lambda read: values(read, "decision_id") >= expected)
        assert values(records, "decision_id") == expected
    # A user whose rulings overtook their escalations is rightly not reported.
    offenders = {number // 3 for number in opened if number < 900 or number not in ruled}
    client.read("moderation.offenders", until=lambda read: values(read, "user_id") >= offenders)
    queue_of(second, len(opened) - len(ruled))
    assert second.stop() == 0


def test_a_stuck_recovery_ends_the_desk_and_a_slow_one_does_not(chatsieve, client, inject):
    client.create("moderation.desk.cases", partitions=1)
    client.send("moderation.desk.cases", [None] * 30, key='"gone"')
    inject(SLOW_THEN_STUCK % QUICK)
    desk = chatsieve.start("desk", **QUICK)
    assert desk.wait() == 2
    *_, slow, last = desk.output.splitlines()
    assert slow == "the slow table is read"
    assert "exiting, since recovery makes no progress" in last


def test_a_table_of_a_newer_format_is_refused(chatsieve, client):
    client.create("moderation.desk.cases", partitions=1)
    client.send("moderation.desk.cases", [{"schema": 2}], key='"chat.events:0:1"')
    desk = chatsieve.start("desk", **QUICK)
    assert desk.wait() == 2
    assert "moderation.desk.cases holds a record that this release did not write" in desk.output
    assert "Traceback" not in desk.output
