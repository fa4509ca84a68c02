"""One stay in the consumer group: fetch, moderate, send, await the broker, commit."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection, Coroutine, Mapping
from contextlib import suppress
from typing import Any

from aiokafka import ConsumerRebalanceListener, TopicPartition
from aiokafka.errors import KafkaError

from chatsieve.stream.connection import Kafka
from chatsieve.stream.delivery import AtLeastOnce, Delivery, ExactlyOnce, Offsets
from chatsieve.stream.fetch import Fetched, fetch
from chatsieve.stream.layout import Layout
from chatsieve.stream.logs import log
from chatsieve.stream.outbox import Route
from chatsieve.stream.replies import Replies
from chatsieve.stream.watchdog import Watchdog

Process = Callable[[Fetched, Mapping[str, Route]], Awaitable[Replies]]

_COMMIT_SECONDS = 0.5
_ROUTES_SECONDS = 10
_DRAIN_SECONDS = 12
_CLOSE_SECONDS = 3
_TURNS_TO_SEND = 6  # of the event loop, between handing aiokafka a batch and its socket write


class Session(ConsumerRebalanceListener):  # type: ignore[misc]
    """Ends at its first error, because after a rejected batch aiokafka's producer is unusable.

    While one batch is with the broker, the next is moderated and a third is being fetched.
    `report` gets a problem, or None on evidence that all is well.
    """

    _delivery: Delivery | None = None

    def __init__(
        self,
        kafka: Kafka,
        layout: Layout,
        process: Process,
        report: Callable[[str | None], None],
        *,
        after_error: bool,
    ) -> None:
        self._kafka, self._layout, self._process, self._report = kafka, layout, process, report
        self._after_error = after_error
        timeout = kafka.settings.kafka_session_timeout
        self._admin = kafka.admin()
        self._consumer = kafka.consumer(
            group_id=kafka.settings.group,
            session_timeout_ms=round(timeout * 1000),
            # A member learns of a rebalance by heartbeat, and the whole group waits for that.
            heartbeat_interval_ms=min(500, round(timeout * 1000 / 3)),
            request_timeout_ms=round((timeout + 20) * 1000),
            # While we work on a busy partition, aiokafka polls the idle ones alone, and the busy
            # one's next fetch waits for that poll to end.
            fetch_max_wait_ms=100,
            fetch_max_bytes=4 << 20,
            max_partition_fetch_bytes=256 << 10,
        )
        self._watchdog = Watchdog(self._consumer, timeout, report)
        self._routes: dict[str, Route] = {}
        self._routes_expire = 0.0
        self._batch_in_hand = asyncio.Lock()
        self._sending: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._ended: asyncio.Future[BaseException | None] = asyncio.Future()

    async def run(self) -> None:
        """Serves until an error, which it raises, or until cancelled, when it drains first."""
        serving = self._spawn(self._serve())
        self._spawn(self._watchdog.watch())
        try:
            if error := await asyncio.shield(self._ended):
                raise error
        except asyncio.CancelledError:
            await asyncio.wait([self._spawn(self._drain(serving))], timeout=_DRAIN_SECONDS)
            raise
        finally:
            await self._close()

    async def on_partitions_revoked(self, revoked: Collection[TopicPartition]) -> None:
        await self._within_session(self._drain())
        self._watchdog.occupied = True

    async def on_partitions_assigned(self, assigned: Collection[TopicPartition]) -> None:
        self._consumer.pause(*assigned)
        await self._within_session(self._take_over(assigned))

    async def _serve(self) -> None:
        await self._admin.start()
        await self._layout.read_limits(self._admin)
        exactly_once = self._kafka.settings.delivery == "exactly-once"
        batch_bytes = min(map(self._layout.room, self._layout.outputs))
        self._delivery = delivery = (ExactlyOnce if exactly_once else AtLeastOnce)(
            self._kafka, self._consumer, self._admin, batch_bytes
        )
        self._consumer.subscribe(list(self._layout.sources), listener=self)
        await self._consumer.start()
        self._spawn(self._keep_committing(delivery))
        while True:
            if not (fetched := await fetch(self._consumer)):
                continue
            async with self._batch_in_hand:
                replies = await self._process(fetched, await self._current_routes(delivery))
                offsets = {partition: records[-1].offset + 1 for partition, records in fetched}
                await self._sent()
                self._sending = self._spawn(self._deliver(delivery, replies, offsets))
            for _ in range(_TURNS_TO_SEND):
                await asyncio.sleep(0)

    async def _deliver(self, delivery: Delivery, replies: Replies, offsets: Offsets) -> None:
        self._watchdog.occupied = True
        await delivery.deliver(replies.outbox, offsets)
        replies.count()
        self._watchdog.occupied = False
        self._watchdog.progress()
        self._report(None)

    async def _sent(self) -> None:
        if self._sending:
            await asyncio.shield(self._sending)

    async def _keep_committing(self, delivery: Delivery) -> None:
        while True:
            await asyncio.sleep(_COMMIT_SECONDS)
            await delivery.commit()

    async def _current_routes(self, delivery: Delivery) -> Mapping[str, Route]:
        """Topics can gain partitions while we run."""
        if time.monotonic() > self._routes_expire:
            producer, room = delivery.producer, self._layout.room
            self._routes = {
                name: Route(
                    len(await producer.partitions_for(name)), room(name), producer.create_batch
                )
                for name in self._layout.outputs
            }
            self._routes_expire = time.monotonic() + _ROUTES_SECONDS
        return self._routes

    async def _take_over(self, assigned: Collection[TopicPartition]) -> None:
        assert self._delivery
        await self._delivery.take_over(assigned)
        self._routes_expire = 0
        await self._current_routes(self._delivery)
        self._consumer.resume(*assigned)
        log.info("assigned", partitions=len(assigned))
        self._watchdog.joined, self._watchdog.occupied = True, False
        self._watchdog.progress()
        if not self._after_error:  # joining is no evidence that the error has passed
            self._report(None)

    async def _drain(self, serving: asyncio.Task[None] | None = None) -> None:
        """Finishes and commits the batches under way, and cancels `serving` between two."""
        async with self._batch_in_hand:
            if serving:
                serving.cancel()
            await self._sent()
            if self._delivery:
                await self._delivery.commit()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()) and not self._ended.done():
            self._ended.set_result(error)

    async def _within_session(self, work: Coroutine[Any, Any, None]) -> None:
        """aiokafka only logs a listener's error, and cannot stop while a listener waits."""
        if self._ended.done():
            work.close()
        else:
            await asyncio.wait([self._spawn(work)])

    async def _close(self) -> None:
        if not self._ended.done():
            self._ended.set_result(None)
        for task in self._tasks:
            task.cancel()
        closing = [self._leave(), self._admin.close()]
        if self._delivery:
            closing.append(self._delivery.close())
        # In an outage these hang, and cancelling would leak their connections: leave them to it.
        await asyncio.wait([self._spawn(step) for step in closing], timeout=_CLOSE_SECONDS)

    async def _leave(self) -> None:
        if self._delivery:
            with suppress(KafkaError, TimeoutError):
                await asyncio.wait_for(self._delivery.commit(), 1)
        await self._consumer.stop()
