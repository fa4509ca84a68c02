"""When Redis pays: what one verdict costs from the model, on a miss, and on a hit."""

import time
from functools import partial

import uvloop
from benchmarks.speed.measuring import Cost, Table, in_turn, micros

from chatsieve import Moderator
from chatsieve.settings import load_settings
from chatsieve.stream.cache import answer, open_redis
from chatsieve.stream.logs import configure_logs


def redis(bench):
    texts, moderator = bench.workloads, Moderator(cache_entries=0)
    chat = list(dict.fromkeys(texts.chat(50_000)))
    cases = {
        "Chat, 1 at a time": (chat[:5000], 1),
        "Chat, 2,000 at a time": (chat, 2000),
        "Comments, 1 at a time": (texts.comments()[:1000], 1),
        "Comments, 2,000 at a time": (texts.comments(), 2000),
        "1,000 characters, 1 at a time": (texts.long(1000), 1),
    }
    table = Table(
        (
            *("Messages", "No Redis: CPU, µs", "Miss", "Hit"),
            *("No Redis: wall, µs", "Miss", "Hit", "Saves CPU from a hit rate of"),
        )
    )
    for name, (lines, size) in cases.items():
        batches = [lines[at : at + size] for at in range(0, len(lines), size)]
        ask = partial(_cost, moderator, batches)

        def missing(ask=ask):
            bench.redis.client().flushall()
            return ask(bench.redis.url)

        turns = {"none": partial(ask, None), "miss": missing, "hit": partial(ask, bench.redis.url)}
        none, miss, hit = costs = in_turn(bench.rounds, turns).values()
        table.add(
            name,
            *(micros(cost.cpu) for cost in costs),
            *(micros(cost.wall) for cost in costs),
            f"{(miss.cpu - none.cpu) / (miss.cpu - hit.cpu):.0%}"
            if hit.cpu < none.cpu
            else "never",
        )
    return table


def _cost(moderator, batches, url):
    """For each flagged message. The last writes are counted."""
    asked = [*filter(None, (moderator.scan(batch).unanswered() for batch in batches))]
    count = sum(map(len, asked))

    async def ask():
        settings = load_settings({"redis_url": url, "log_level": "error"}, environ={})
        configure_logs(settings)
        async with open_redis(settings) as redis:
            cpu, wall = time.process_time(), time.perf_counter()
            for questions in asked:
                await answer(moderator, questions, redis)
        return Cost((time.process_time() - cpu) / count, (time.perf_counter() - wall) / count)

    return uvloop.run(ask())
