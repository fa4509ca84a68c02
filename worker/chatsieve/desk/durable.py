"""Faust's tables and offsets, arranged so that no input is committed before its effects are safe.

Left to itself, Faust commits an event whose agent raised, whose changelog record the broker
refused, or that it skipped during a rebalance. So the desk's topics have `acks=False`, and
`Checkpoint` commits instead.
"""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any

import faust
import msgspec
from faust.assignor import PartitionAssignor
from faust.serializers.codecs import Codec
from faust.types import TP, AppT, FutureMessage, Message

from chatsieve.errors import ChatsieveError

MAX_UNCONFIRMED = 1000  # changelog records, past which an agent waits for the broker


class Checkpoint:
    def __init__(self, app: AppT) -> None:
        self._app = app
        self._done: dict[TP, int] = {}
        self._unconfirmed: list[FutureMessage] = []
        self._saving = asyncio.Lock()

    def after(self, write: FutureMessage) -> None:
        self._unconfirmed.append(write)

    async def done(self, message: Message) -> None:
        self._done[message.tp] = message.offset + 1
        if len(self._unconfirmed) > MAX_UNCONFIRMED:
            await self.save()

    async def save(self) -> None:
        """Waits for the changelogs, then commits. A refused write raises here, every time."""
        consumer: Any = self._app.consumer
        await consumer.check_errors()
        async with self._saving:
            offsets, self._done = self._done, {}
            writes = self._unconfirmed.copy()
            await asyncio.shield(asyncio.gather(*writes))
            del self._unconfirmed[: len(writes)]
            if offsets:
                await consumer.commit_offsets(offsets)


class Table(faust.Table[str, Any]):
    """Holds records of one msgspec type, with a changelog of one partition."""

    on_restore: Callable[[], None] | None = None

    def __init__(self, app: AppT, topic: str, kind: type, checkpoint: Checkpoint) -> None:
        codec = _Records()
        changelog = app.topic(
            topic, key_serializer="json", value_serializer=codec, acks=False, allow_empty=True
        )
        super().__init__(app, name=topic, changelog_topic=changelog, beacon=app.tables.beacon)
        self.value_serializer = codec
        self._kind, self._checkpoint = kind, checkpoint
        app.tables.add(self)

    def restore(self, records: Mapping[bytes, bytes]) -> None:
        """Replaces the contents with records of the changelog, and writes none."""
        self.data.clear()
        decode = msgspec.json.decode
        try:
            for key, value in records.items():
                self.data[decode(key or b"", type=str)] = decode(value, type=self._kind)
        except ValueError as error:
            problem = f"{self.name} holds a record that this release did not write ({error})"
            raise ChatsieveError(f"{problem}: upgrade the desk, or delete that record") from None
        if self.on_restore:
            self.on_restore()

    def partition_for_key(self, key: Any) -> int:
        return 0

    def send_changelog(self, *args: Any, **kwargs: Any) -> FutureMessage:
        write: FutureMessage = super().send_changelog(*args, **kwargs)
        self._checkpoint.after(write)
        return write


class _Records(Codec):
    def _dumps(self, record: object) -> bytes:
        return msgspec.json.encode(record)


class OneActiveDesk(PartitionAssignor):
    """Gives every partition to one desk, the one that has them already. Any other stands by.

    The queue is ranked across all users, and reviews are not keyed like escalations.
    """

    def assign(self, cluster: Any, member_metadata: Any) -> Any:
        def is_active(member: str) -> bool:
            return bool(self._get_client_metadata(member_metadata[member]).assignment.actives)

        active = max(member_metadata, key=is_active)
        members = {
            member: type(it)(it.version, it.subscription if member == active else [], it.user_data)
            for member, it in member_metadata.items()
        }
        return super().assign(cluster, members)
