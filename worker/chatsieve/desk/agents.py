"""The agents and timers that feed the ledger from Kafka."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from aiokafka import AIOKafkaProducer
from faust.types import AppT, Message
from msgspec import Struct

from chatsieve.desk.cases import Case
from chatsieve.desk.durable import Checkpoint, Table
from chatsieve.desk.ledger import Ledger
from chatsieve.desk.records import RecordError, Review, read_escalation, read_review
from chatsieve.desk.recovery import TICK_SECONDS, Recovery
from chatsieve.desk.strikes import Strikes
from chatsieve.events import SCHEMA, encode, now_ms
from chatsieve.stream.connection import Kafka
from chatsieve.stream.logs import log
from chatsieve.stream.notes import as_headers, origin_of

_CHECKPOINT_SECONDS = 1
_EXPIRY_SECONDS = 60
_APPLY_SECONDS = 3


class Agents:
    """Any error goes to `fail`, and stops its agent for good: to go on would skip a record."""

    def __init__(
        self,
        app: AppT,
        kafka: Kafka,
        producer: AIOKafkaProducer,
        fail: Callable[[Exception], None],
    ) -> None:
        settings = kafka.settings
        self._app, self._settings, self._producer, self._fail = app, settings, producer, fail
        # A decision is stored with a ruling, and its user id is sent again as a key.
        self._room = settings.max_record_bytes // 4
        self._turn = asyncio.Lock()  # to use the ledger
        self._reviewed = asyncio.Condition()
        self._recovery = Recovery(app, kafka, fail)
        self.checkpoint = Checkpoint(app)
        cases = Table(app, settings.topic(settings.cases_topic), Case, self.checkpoint)
        strikes = Table(app, settings.topic(settings.strikes_topic), Strikes, self.checkpoint)
        self.ledger = Ledger(settings, cases, strikes, self._publish)

        cases.on_restore = self.ledger.cases.reindex
        app.on_partitions_revoked.connect(self._hand_over, weak=False)
        self._consume(settings.escalations_topic, self._escalate, "invalid_escalation")
        self._consume(settings.reviews_topic, self._review, "invalid_review")
        self._repeat(TICK_SECONDS, self._recovery.watch)
        self._repeat(_CHECKPOINT_SECONDS, self.checkpoint.save)
        self._repeat(min(_EXPIRY_SECONDS, settings.queue_expiry / 2), self._expire)

    @property
    def active(self) -> bool:
        """Whether this desk has the partitions, and has rebuilt its tables."""
        return self._recovery.finished and bool(self._app.assignor.assigned_actives())

    async def submit(self, review: Review) -> None:
        """Returns once the broker has it, and has waited a moment for the queue to show it."""
        topic = self._settings.topic(self._settings.reviews_topic)
        sent = await self._producer.send_and_wait(
            topic, encode(review), review.decision_id.encode()
        )

        def is_applied() -> bool:
            case = self.ledger.cases.get(review.decision_id)
            return not case or bool(case.ruling and case.ruling.origin == origin_of(sent))

        try:
            async with asyncio.timeout(_APPLY_SECONDS), self._reviewed:
                await self._reviewed.wait_for(is_applied)
        except TimeoutError:
            log.warning("a review is saved, but not yet applied", origin=origin_of(sent))

    async def _escalate(self, message: Message) -> None:
        await self.ledger.escalate(read_escalation(message.value, self._room), now_ms())

    async def _review(self, message: Message) -> None:
        ruled_at = round(message.timestamp * 1000) if message.timestamp else now_ms()
        ruling = read_review(message.value, self._room, origin_of(message), ruled_at)
        await self.ledger.review(ruling, now_ms())
        if (case := self.ledger.cases.get(ruling.decision_id)) and not case.decision:
            log.warning("a review is archived, and waits for its decision", origin=ruling.origin)
        async with self._reviewed:
            self._reviewed.notify_all()

    async def _hand_over(self, *_: Any, **__: Any) -> None:
        """Faust has stopped the flow. Whoever is active next must find every write."""
        await self._recovery.interrupt()
        try:
            async with self._turn:
                await self.checkpoint.save()
        except Exception as error:
            self._fail(error)

    async def _expire(self) -> None:
        async with self._turn:
            if self.active:
                await self.ledger.expire(now_ms())

    async def _publish(self, topic: str, key: str, record: Struct) -> None:
        await self._producer.send_and_wait(
            self._settings.topic(topic), encode(record), key.encode()
        )

    async def _dead_letter(self, message: Message, cause: str, detail: str) -> None:
        log.warning("dead letter", cause=cause, origin=origin_of(message))
        notes = {"schema": SCHEMA, "cause": cause, "detail": detail, "origin": origin_of(message)}
        key, value, room = message.key, message.value, 3 * self._room
        if len(key or b"") + len(value or b"") > room:
            notes["truncated"] = len(value or b"")
            key, value = None, value and value[:room]
        topic = self._settings.topic(self._settings.dead_letters_topic)
        await self._producer.send_and_wait(topic, value or b"", key, headers=as_headers(notes))

    def _consume(self, name: str, handle: Callable[[Message], Awaitable[None]], cause: str) -> None:
        async def agent(stream: Any) -> None:
            try:
                async for event in stream.events():
                    async with self._turn:
                        try:
                            await handle(event.message)
                        except RecordError as error:
                            await self._dead_letter(event.message, cause, str(error))
                        await self.checkpoint.done(event.message)
            except Exception as error:
                self._fail(error)
                await asyncio.Future()  # Faust would restart an agent that ended.

        topic = self._app.topic(
            self._settings.topic(name), key_serializer="raw", value_serializer="raw", acks=False
        )
        self._app.agent(topic, name=name)(agent)

    def _repeat(self, seconds: float, step: Callable[[], Awaitable[None]]) -> None:
        async def timer() -> None:
            try:
                await step()
            except Exception as error:
                self._fail(error)

        self._app.timer(seconds, traced=False)(timer)
