"""The records made from one batch, sorted into partitions and sent in order."""

import asyncio
import functools
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from aiokafka import AIOKafkaProducer
from aiokafka.errors import MessageSizeTooLargeError, RecordListTooLargeError
from aiokafka.partitioner import murmur2
from aiokafka.producer.message_accumulator import BatchBuilder

Headers = Sequence[tuple[str, bytes | None]]

_MEMOISED_KEY_BYTES = 128


class Route(NamedTuple):
    partitions: int
    room: int  # for one record's key, value and headers, in bytes
    new_batch: Callable[[], BatchBuilder]


class BatchTooLargeError(Exception):
    """The broker's size limit for `topic` lies below `size`."""

    def __init__(self, topic: str, size: int) -> None:
        super().__init__(f"{topic} refused a batch of {size} bytes")
        self.topic, self.size = topic, size


def headers_size(headers: Headers) -> int:
    return sum([10 + len(name.encode()) + len(value or b"") for name, value in headers])


def _hash(key: bytes) -> int:
    hashed: int = murmur2(key)
    return hashed & 0x7FFFFFFF


_memoised_hash = functools.lru_cache(1 << 16)(_hash)


class Outbox:
    def __init__(self, routes: Mapping[str, Route], now: int) -> None:
        self.routes, self._now = routes, now
        self._topics: dict[str, tuple[int, int, dict[int, list[BatchBuilder]]]] = {
            topic: (route.partitions, route.room, defaultdict(list))
            for topic, route in routes.items()
        }

    def add(
        self,
        topic: str,
        origin: int,
        key: bytes | None,
        value: bytes | bytearray | None,
        headers: Headers = (),
    ) -> bool:
        """Copies the record in, unless it is too large.

        A key picks its partition as in the Java client. Records without one stay in order too, by
        following `origin`, the partition that they came from.
        """
        partitions, room, lanes = self._topics[topic]
        if headers:
            room -= headers_size(headers)
        if key is not None:
            room -= len(key)
            origin = _memoised_hash(key) if len(key) <= _MEMOISED_KEY_BYTES else _hash(key)
        if len(value or b"") > room:
            return False
        lane, listed = lanes[origin % partitions], [*headers]
        # A full batch refuses the record, and an empty one takes any.
        while not (
            lane and lane[-1].append(timestamp=self._now, key=key, value=value, headers=listed)
        ):
            lane.append(self.routes[topic].new_batch())
        return True

    async def send(self, producer: AIOKafkaProducer) -> None:
        """Returns once the broker has acknowledged every record.

        A partition has one batch in flight at a time, so none can overtake a rejected one.
        """
        queues = {
            (topic, partition): iter(batches)
            for topic, (_, _, lanes) in self._topics.items()
            for partition, batches in lanes.items()
        }
        while wave := {
            lane: batch for lane, queue in queues.items() if (batch := next(queue, None))
        }:
            sizes = [batch.size() for batch in wave.values()]
            acknowledgements = [
                await producer.send_batch(batch, topic, partition=partition)
                for (topic, partition), batch in wave.items()
            ]
            outcomes = await asyncio.gather(*acknowledgements, return_exceptions=True)
            for (topic, _), size, outcome in zip(wave, sizes, outcomes, strict=True):
                if isinstance(outcome, MessageSizeTooLargeError | RecordListTooLargeError):
                    raise BatchTooLargeError(topic, size)
                if isinstance(outcome, BaseException):
                    outcome.add_note(f"sending to {topic}")
                    raise outcome
