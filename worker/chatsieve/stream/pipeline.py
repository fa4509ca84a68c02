"""From fetched records to their replies: decode, scan, ask the cache or the model, decide."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from chatsieve.events import Event, EventReader, Invalid, now_ms
from chatsieve.results import Result
from chatsieve.stream import metrics
from chatsieve.stream.cache import answer
from chatsieve.stream.fetch import Fetched
from chatsieve.stream.layout import Layout
from chatsieve.stream.logs import log, without_message
from chatsieve.stream.outbox import Route
from chatsieve.stream.replies import Replies

if TYPE_CHECKING:
    from chatsieve.moderator import Moderator
    from chatsieve.stream.redis_cache import RedisCache


class Pipeline:
    def __init__(
        self, layout: Layout, reader: EventReader, redis: "RedisCache | None", max_age: float | None
    ) -> None:
        self._layout, self._read, self._redis = layout, reader.read, redis
        self._max_age_ms = None if max_age is None else round(max_age * 1000)

    async def process(
        self, moderator: "Moderator", fetched: Fetched, routes: Mapping[str, Route]
    ) -> Replies:
        """Gives every record its replies, whatever it holds."""
        items: list[list[Event | Invalid]] = []
        texts: list[str] = []
        policies: list[str] = []
        for partition, records in fetched:
            read = [self._read(record.value) for record in records]
            if self._max_age_ms is not None:
                oldest = now_ms() - self._max_age_ms
                read = [
                    _expired(item) if (record.timestamp or oldest) < oldest else item
                    for record, item in zip(records, read, strict=True)
                ]
            events = [item for item in read if type(item) is not Invalid]
            usual = self._layout.sources[partition.topic].policy
            items.append(read)
            texts += [event.text for event in events]
            policies += [usual if event.policy is None else event.policy for event in events]

        results = iter(await self._moderate(moderator, texts, policies))
        replies = Replies(self._layout, routes, moderator.version)
        for (partition, records), read in zip(fetched, items, strict=True):
            replies.answer(partition, records, read, results)
        return replies

    async def _moderate(
        self, moderator: "Moderator", texts: list[str], policies: list[str]
    ) -> Sequence[Result | None]:
        """None stands for a text that the core fails on, which is found by halving the batch."""
        try:
            scan = moderator.scan(texts, policies)
            if not (flagged := [*filter(None, scan.questions)]):
                return moderator.decide(scan)
            await answer(moderator, unanswered := scan.unanswered(), self._redis)
            results = moderator.decide(scan)
            metrics.CACHE_LOOKUPS.labels("memory").inc(len(flagged) - len(unanswered))
            metrics.HITS_CLEARED.inc(moderator.count_cleared(flagged))
            metrics.FLAGGED.inc(len(flagged))
        except Exception as error:
            if len(texts) < 2:
                log.error("moderation failed", error=without_message(error))
                return [None] * len(texts)
            half = len(texts) // 2
            first = await self._moderate(moderator, texts[:half], policies[:half])
            return [*first, *await self._moderate(moderator, texts[half:], policies[half:])]
        return results


def _expired(item: Event | Invalid) -> Invalid:
    return Invalid("expired", "too old", item) if isinstance(item, Event) else item
