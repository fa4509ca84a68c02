"""What a batch turns into, at the edges that a broker test would reach only slowly."""

import asyncio
import json
from functools import partial

import pytest
from aiokafka import ConsumerRecord, TopicPartition
from aiokafka.producer.message_accumulator import BatchBuilder
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.stream.helpers import ATTACK, CHAT, CLEAN, DEAD_LETTERS, DECISIONS, ESCALATIONS

from chatsieve import Moderator
from chatsieve.events import EventReader
from chatsieve.settings import MIN_RECORD_BYTES, Settings
from chatsieve.stream.layout import Layout
from chatsieve.stream.metrics import BatchHistogram
from chatsieve.stream.outbox import Outbox, Route
from chatsieve.stream.pipeline import Pipeline


@pytest.fixture(scope="module")
def moderator():
    return Moderator()


def process(moderator, events, key=None, headers=()):
    """The values that each topic is given, under the smallest size limit."""
    layout = Layout(Settings(max_record_bytes=MIN_RECORD_BYTES))
    new_batch = partial(BatchBuilder, MIN_RECORD_BYTES, 0)
    routes = {topic: Route(1, layout.room(topic), new_batch) for topic in layout.outputs}
    records = [
        ConsumerRecord(CHAT, 0, n, 1, 0, key, json.dumps(event).encode(), None, 0, 0, headers)
        for n, event in enumerate(events)
    ]
    pipeline = Pipeline(layout, EventReader({}, 10_000), None, None)
    sent, add = {topic: [] for topic in routes}, Outbox.add

    def spy(outbox, topic, origin, key, value, headers=()):
        if fits := add(outbox, topic, origin, key, value, headers):
            sent[topic].append(bytes(value))
        return fits

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Outbox, "add", spy)
        asyncio.run(pipeline.process(moderator, [(TopicPartition(CHAT, 0), records)], routes))
    return sent


sized = st.builds(
    str.__mul__, st.sampled_from(["a", "\x01", "😀"]), st.sampled_from([0, 300, 1800, 3500, 9000])
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(["", ATTACK]), st.tuples(*[sized] * 6))
def test_every_event_gets_one_decision_however_large_its_parts(moderator, start, parts):
    text, name, user, meta, key, header = parts
    event = {"text": start + text, "id": name, "user_id": user, "meta": meta}
    sent = process(moderator, [event], key.encode(), [("h", header.encode())])
    (decision,) = map(json.loads, sent[DECISIONS])
    assert len(sent[ESCALATIONS]) == (decision["action"] == "escalate")
    assert len(sent[DEAD_LETTERS]) == ("decision_too_large" in decision["reasons"])


def test_a_text_that_breaks_the_core_costs_only_its_own_event(moderator, monkeypatch, capsys):
    scan = Moderator.scan

    def fragile(self, texts, policy):
        if "poison" in texts:
            raise ValueError(texts)
        return scan(self, texts, policy)

    monkeypatch.setattr(Moderator, "scan", fragile)
    sent = process(moderator, [{"text": text} for text in (CLEAN, CLEAN, "poison", CLEAN, CLEAN)])
    reasons = [json.loads(value)["reasons"] for value in sent[DECISIONS]]
    assert reasons == [[], [], ["internal_error"], [], []]
    assert sent[DEAD_LETTERS] == [b'{"text": "poison"}']
    assert CLEAN not in "".join(capsys.readouterr())


def test_a_size_limit_that_cannot_be_read_is_learnt_from_rejections():
    layout = Layout(Settings())
    layout.refused(DECISIONS, 100_000)
    assert layout.room(DECISIONS) < 50_000 < layout.room(DEAD_LETTERS)


def test_the_latency_histogram_counts_as_prometheus_does():
    histogram = BatchHistogram("age", "")
    histogram.observe([1000, 998, 997, 0, 2000], now=1000)
    (family,) = histogram.collect()
    samples = {sample.labels.get("le", sample.name): sample.value for sample in family.samples}
    assert samples.items() >= {"0.002": 3, "0.005": 4, "0.5": 4, "1.0": 5, "age_sum": 1.005}.items()
