"""Rebuilds the tables after each rebalance, in place of Faust's recovery.

Faust reads changelogs through the group's consumer, which may discard their records, and then
waits for the last one for ever. It also gives up in silence when a request times out. Here a
consumer outside the group reads them, and only then do the inputs flow.
"""

import asyncio
import os
from collections.abc import Callable
from typing import Any

from aiokafka import TopicPartition
from faust.tables import TableManager
from faust.types import TP

from chatsieve.desk.durable import Table
from chatsieve.stream.connection import Kafka
from chatsieve.stream.logs import log
from chatsieve.stream.tail import read_to_end

TICK_SECONDS = 1
PATIENCE_SECONDS = 60  # on top of the session timeout, which a rebalance may have to wait out


class Tables(TableManager):
    """Holds the tables, and keeps their changelogs out of the group."""

    async def on_start(self) -> None:
        for table in self.values():
            await table.maybe_start()
        app: Any = self.app
        app.consumer.stop_flow()
        await app._fetcher.start()

    async def wait_until_tables_registered(self) -> None:
        """They were, before the app started."""

    async def on_rebalance(self, *_: Any, **__: Any) -> None:
        """Left to `Recovery`."""


class Recovery:
    """Nothing may change a table, or have a write to one under way, once partitions are revoked."""

    def __init__(self, app: Any, kafka: Kafka, fail: Callable[[Exception], None]) -> None:
        self._app, self._kafka, self._fail = app, kafka, fail
        self._rebuilt = False
        self._rebuilding: asyncio.Task[None] | None = None
        self._idle_seconds = 0.0
        app.on_partitions_assigned.connect(self._begin, weak=False)
        app.on_before_shutdown.connect(self._cancel, weak=False)

    @property
    def finished(self) -> bool:
        return self._rebuilt and not self._app.rebalancing

    async def interrupt(self) -> None:
        """Call when partitions are revoked."""
        self._rebuilt = False
        await self._cancel()

    async def watch(self) -> None:
        """Call every tick. It counts ticks, so a frozen process does not wake up to a verdict."""
        self._idle_seconds = 0 if self.finished else self._idle_seconds + TICK_SECONDS
        if self._idle_seconds > self._kafka.settings.kafka_session_timeout + PATIENCE_SECONDS:
            log.error("exiting, since recovery makes no progress", seconds=self._idle_seconds)
            # An orderly stop may hang on the same cause, and all that is uncommitted is read again.
            os._exit(2)

    async def _begin(self, _app: Any, assigned: set[TP], **_: Any) -> None:
        """In a task, since the group gets no heartbeat until this returns."""
        self._rebuilding = asyncio.create_task(self._rebuild(assigned, self._app.rebalancing_count))

    async def _cancel(self, *_: Any, **__: Any) -> None:
        if self._rebuilding:
            self._rebuilding.cancel()

    async def _rebuild(self, assigned: set[TP], rebalance: int) -> None:
        app = self._app
        try:
            tables = app.tables.values()
            contents = [await self._read(table) if assigned else {} for table in tables]
            if assigned:
                await app.consumer.rewind()
            if app.rebalancing_count != rebalance or app.should_stop:
                return  # Faust has stopped the flow, or is about to
            for table, records in zip(tables, contents, strict=True):
                table.restore(records)
        except Exception as error:
            self._fail(error)
            return
        if assigned:
            app.consumer.resume_partitions(assigned)
            app.flow_control.resume()
            app.consumer.resume_flow()
        self._rebuilt = True
        app.on_rebalance_end()
        log.info("serving" if assigned else "standing by")

    async def _read(self, table: Table) -> dict[bytes, bytes]:
        """The latest value of each key in the table's changelog."""
        records: dict[bytes, bytes] = {}
        async with self._kafka.consumer() as consumer:
            consumer.assign(partitions := [TopicPartition(table.name, 0)])
            async for record in read_to_end(consumer, partitions):
                self._idle_seconds = 0
                if record.value is None:
                    records.pop(record.key, None)
                else:
                    records[record.key] = record.value
        return records
