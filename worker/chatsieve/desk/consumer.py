"""Faust's consumer, able to go back to the committed offsets without skipping a record."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from typing import Any

from faust.transport.drivers import aiokafka
from faust.types import TP, Message


class Consumer(aiokafka.Consumer):
    """Faust discards what a poll brings while its flow is stopped, and a poll can outlast a whole
    rebalance. So records are lost unless the seek comes after the last such poll.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._polling = asyncio.Lock()

    async def rewind(self) -> None:
        """Call while the flow is stopped."""
        async with self._polling:
            await self.perform_seek()

    async def getmany(self, timeout: float) -> AsyncIterator[tuple[TP, Message]]:  # noqa: ASYNC109
        await self.can_resume_flow.wait()
        async with self._polling:
            if self.flow_active:
                async for item in super().getmany(timeout):
                    yield item

    async def seek_to_committed(self) -> Mapping[TP, int]:
        """Faust's own leaves a partition where it is if nothing was committed there."""
        committed = await super().seek_to_committed()
        if untouched := [partition for partition, offset in committed.items() if not offset]:
            await self._thread.seek_to_beginning(*untouched)
        return committed

    def verify_event_path(self, now: float, tp: TP) -> None:
        """Faust's check takes a quiet topic for a stalled one."""

    async def commit_offsets(self, offsets: Mapping[TP, int]) -> None:
        await self._thread.commit(offsets)

    async def check_errors(self) -> None:
        """Raises a fatal group error, which Faust would outlive without consuming."""
        await self._thread.call_thread(self._thread._ensure_consumer()._coordinator.check_errors)


class Transport(aiokafka.Transport):
    Consumer = Consumer
