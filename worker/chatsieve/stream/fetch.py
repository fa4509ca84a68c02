"""Takes one batch of bounded size from the consumer."""

import codecs
from contextvars import ContextVar

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition

Fetched = list[tuple[TopicPartition, list[ConsumerRecord]]]

MAX_RECORDS = 4096  # twice as many save little time, and a crash would repeat more decisions
_MAX_BYTES = 1_000_000
# Records are unpacked a few at a time, because a small compressed fetch can hold many huge ones.
_STEP = 64

_unpacking = ContextVar("unpacking", default=False)


async def fetch(consumer: AIOKafkaConsumer) -> Fetched:
    """Waits up to a second for a record, then takes what has arrived without yielding again.

    So no rebalance can begin between the first record being taken and the return.
    """
    fetched: Fetched = []
    count = size = 0
    token = _unpacking.set(True)
    try:
        while count < MAX_RECORDS and size < _MAX_BYTES:
            step = await consumer.getmany(timeout_ms=0 if fetched else 1000, max_records=_STEP)
            for partition, records in step.items():
                count += len(records)
                size += sum([r.serialized_key_size + r.serialized_value_size for r in records])
                size += sum([len(n) + len(v or b"") for r in records for n, v in r.headers])
                if fetched and fetched[-1][0] == partition:
                    fetched[-1][1].extend(records)
                else:
                    fetched.append((partition, records))
            if not step:
                break
    finally:
        _unpacking.reset(token)
    return fetched


def _strict_unless_unpacking(error: UnicodeError) -> tuple[str | bytes, int]:
    if _unpacking.get():
        return codecs.replace_errors(error)
    raise error


# Kafka stores a header name that is not UTF-8, but aiokafka can read neither that record nor the
# rest of its batch, which would block the partition for good. It has no hook for this but Python's.
codecs.register_error("strict", _strict_unless_unpacking)
