"""The verdicts that this process lacks: from Redis, else from the model."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from chatsieve.model.committee import Question
from chatsieve.moderator import Moderator
from chatsieve.settings import Settings
from chatsieve.stream import metrics

if TYPE_CHECKING:
    from chatsieve.stream.redis_cache import RedisCache


async def answer(
    moderator: Moderator, questions: Sequence[Question], redis: "RedisCache | None"
) -> None:
    """Gives each question its verdict."""
    missing = questions
    if redis and questions:
        keys = list(map(moderator.cache_key, questions))
        found = await redis.get(keys)
        for key, question in zip(keys, questions, strict=True):
            if key in found:
                question.verdict = found[key]
        missing = [question for question in questions if not question.verdict]
        moderator.infer(missing)
        pairs = zip(keys, questions, strict=True)
        redis.put({key: question.verdict for key, question in pairs if key not in found})
        metrics.CACHE_LOOKUPS.labels("redis").inc(len(questions) - len(missing))
    else:
        moderator.infer(missing)
    metrics.CACHE_LOOKUPS.labels("miss").inc(len(missing))


@asynccontextmanager
async def open_redis(settings: Settings) -> AsyncIterator["RedisCache | None"]:
    if settings.redis_url is None:
        yield None
        return
    from chatsieve.stream.redis_cache import RedisCache  # slow to import

    async with RedisCache(settings) as redis:
        yield redis
