"""`Moderator.moderate` against the filters that a Python service would otherwise call."""

import gc
from functools import partial

from benchmarks.speed.measuring import Table, figure, in_turn, micros, timed, times, verdict
from benchmarks.speed.peers.dictionary import substring_filter
from korcen import korcen

from chatsieve import Moderator
from chatsieve.events import Event, answer

CHAT_LINES = 50_000
_ONE_AT_A_TIME = 4000  # lines; also all that korcen gets of the chat, since it has no batch call
_WARM_UP = ["준비됐나요", "아 씨발", "ไอ้เหี้ย"]


def fresh_moderator(**options):
    """It remembers nothing from an earlier round, and has loaded whatever it loads lazily."""
    moderator = Moderator(**options)
    answer(moderator, [Event(text) for text in _WARM_UP], _WARM_UP, "chat")
    return moderator


def batch():
    return fresh_moderator().moderate


def single():
    moderate = batch()
    return lambda texts: [moderate([text]) for text in texts]


def badwords(language="ko"):
    return substring_filter(language).censor_many


def korcen_check():
    return lambda texts: [korcen.check(text) for text in texts]


def cost(contender, texts):
    run = contender()
    run(_WARM_UP)
    gc.collect()  # or the collection that loading has made due would fall on the timed part
    return timed(lambda: run(texts), len(texts))


def library(bench):
    texts = bench.workloads
    chat, comments = texts.chat(CHAT_LINES), texts.comments()
    few = chat[:_ONE_AT_A_TIME]
    rust, python = "badwords-py", "korcen"
    # A workload, our way in, and for each peer: its way in, its texts and our target against it.
    matches = {
        "Chat": (batch, chat, {rust: (badwords, chat, 2), python: (korcen_check, few, None)}),
        "Chat, one message a call": (single, few, {python: (korcen_check, few, 2)}),
        "Comments": (
            batch,
            comments,
            {rust: (badwords, comments, 0.7), python: (korcen_check, comments, 4)},
        ),
        "Thai": (batch, thai := texts.thai(), {rust: (partial(badwords, "th"), thai, None)}),
    }
    for length in (1000, 10_000):
        long = texts.long(length)
        matches[f"{length:,} characters"] = (batch, long, {rust: (badwords, long, None)})

    table = Table(
        (
            *("Workload", "Messages a CPU second", "CPU, µs", "Peer", "Its CPU, µs"),
            *("Speed by CPU", "By wall time", "Target"),
        )
    )
    for workload, (ours, given, peers) in matches.items():
        turns = {name: partial(cost, peer, its) for name, (peer, its, _) in peers.items()}
        costs = in_turn(bench.rounds + 2, {"chatsieve": partial(cost, ours, given), **turns})
        mine = costs["chatsieve"]
        for name, (*_, target) in peers.items():
            ratio = costs[name].cpu / mine.cpu
            table.add(
                *(workload, figure(1 / mine.cpu), micros(mine.cpu), name, micros(costs[name].cpu)),
                *(times(ratio), times(costs[name].wall / mine.wall)),
                verdict(f"{target}x", ratio >= target) if target else "",
            )
        if workload in ("Chat", "Comments"):
            table.bars[f"Library, {workload.lower()}"] = {n: 1 / c.cpu for n, c in costs.items()}
    return table


def workloads(bench):
    texts, moderator = bench.workloads, Moderator()
    named = {
        "Chat": texts.chat(CHAT_LINES),
        "Comments": texts.comments(),
        "Thai": texts.thai(),
        "1,000 characters": texts.long(1000),
        "10,000 characters": texts.long(10_000),
    }
    table = Table(("Workload", "Messages", "Mean length", "Repeats", "Sent to the CNN", "Acted on"))
    for name, lines in named.items():
        results = moderator.moderate(lines)
        counts = (
            len(lines) - len(set(lines)),
            sum(result.score is not None for result in results),
            sum(result.action != "allow" for result in results),
        )
        table.add(
            name,
            f"{len(lines):,}",
            figure(sum(map(len, lines)) / len(lines)),
            *(f"{count / len(lines):.1%}" for count in counts),
        )
    return table
