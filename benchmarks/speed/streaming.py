"""The worker on real Kafka and Redis: against other consumers, and as its job grows."""

import math
import statistics
import threading
from functools import partial
from typing import NamedTuple

from benchmarks.speed.measuring import Table, figure, in_turn, micros, times, verdict
from benchmarks.speed.trial import Trial

BACKLOG = 200_000
_AGENT_BACKLOG = 10_000  # or it alone would take minutes
_RULES = "moderation.rules"
_LIMIT = "aiokafka pass-through"


class Drained(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


class Delays(NamedTuple):
    """In milliseconds, and the CPU's seconds for each event."""

    median: float
    p99: float
    longest: float
    cpu: float


def worker(bench):
    chat = bench.workloads.chat(BACKLOG)
    quix, agent = "Quix Streams + badwords-py", "Faust agent + korcen"
    starts = {
        "chatsieve": (Trial.worker, chat),
        quix: (partial(Trial.peer, module="quix", python=bench.quix_python), chat),
        agent: (partial(Trial.peer, module="agent"), chat[:_AGENT_BACKLOG]),
        _LIMIT: (partial(Trial.peer, module="passthrough"), chat),
    }
    costs = in_turn(bench.rounds, {n: partial(_drain, bench, *how) for n, how in starts.items()})
    ours = costs["chatsieve"]
    targets = {
        quix: verdict("2x", costs[quix].cpu >= 2 * ours.cpu),
        agent: verdict("25x", costs[agent].cpu >= 25 * ours.cpu),
        _LIMIT: verdict("0.33x", ours.cpu <= 3 * costs[_LIMIT].cpu),
    }
    table = Table(
        (
            *("Consumer", "Events a CPU second", "CPU, µs", "Wall, µs", "Memory, MB"),
            *("chatsieve's speed by CPU", "By wall time", "Target"),
        )
    )
    for name, cost in costs.items():
        ratios = (times(cost.cpu / ours.cpu), times(cost.wall / ours.wall))
        table.add(
            name, *_cells(cost), *(ratios if name in targets else ("", "")), targets.get(name, "")
        )
    table.bars["Worker on Kafka, chat"] = {n: 1 / c.cpu for n, c in costs.items() if n != _LIMIT}
    return table


def latency(bench):
    starts = {"chatsieve": Trial.worker, _LIMIT: partial(Trial.peer, module="passthrough")}
    table = Table(
        ("Events a second", "Consumer", "Median, ms", "p99, ms", "CPU an event, µs", "Target")
    )
    for rate, seconds in ((100, 10), (10_000, 10)):  # 1,000 bursts, or one pause sets the p99
        chat = bench.workloads.chat(rate * seconds)
        turns = {name: partial(_pace, bench, start, chat, rate) for name, start in starts.items()}
        measured = in_turn(bench.rounds, turns)
        more = measured["chatsieve"].p99 - measured[_LIMIT].p99
        for name, it in measured.items():
            target = "" if name == _LIMIT else verdict(f"{more:+.1f} ms of at most +5", more <= 5)
            table.add(
                f"{rate:,}", name, f"{it.median:.1f}", f"{it.p99:.1f}", micros(it.cpu), target
            )
    return table


def scaling(bench):
    chat = bench.workloads.chat(BACKLOG // 2)
    lexicon = bench.workloads.lexicon(bench.folder, 50_000)
    variants = {
        "Defaults, with Redis": {},
        "No Redis": {"redis_url": None},
        "Exactly once": {"delivery": "exactly-once"},
        "50,000 more terms": {"lexicons": lexicon},
        "Two workers": {"count": 2},
    }
    turns = {
        name: partial(_drain, bench, partial(Trial.worker, **settings), chat)
        for name, settings in variants.items()
    }
    turns["120 partitions"] = partial(_drain, bench, Trial.worker, chat, partitions=120)
    table = Table(("Worker", "Events a CPU second", "CPU, µs", "Wall, µs", "Memory, MB"))
    for name, cost in in_turn(bench.rounds, turns).items():
        table.add(name, *_cells(cost))
    return table


def sizing(bench):
    """An estimate: the workers that would each be half busy, if they add up."""
    texts, rates = bench.workloads, (10_000, 100_000, 1_000_000)
    mixes = {"Chat": texts.chat(BACKLOG // 2), "Comments": texts.comments(), "Thai": texts.thai()}
    turns = {name: partial(_drain, bench, Trial.worker, lines) for name, lines in mixes.items()}
    estimates = (f"{rate:,} a second" for rate in rates)
    table = Table(("Workload", "CPU, µs", f"Estimated workers for {next(estimates)}", *estimates))
    for name, cost in in_turn(bench.rounds, turns).items():
        table.add(name, micros(cost.cpu), *(math.ceil(2 * rate * cost.cpu) for rate in rates))
    return table


def soak(bench):
    """Each pass marks its lines, so the cache is always taking in new ones."""
    chat = bench.workloads.chat(BACKLOG)
    table = Table(("Events served", "Memory, MB", "CPU an event, µs", "Target"))
    with Trial(bench) as trial:
        trial.worker().warm_up()
        cpu, served = trial.cpu(), 0
        for millions in (1, 2, 4, 6, 8, 10):
            count = millions * 1_000_000 - served
            for number in range(served, served + count, len(chat)):
                trial.send([f"{line} {number // len(chat)}" for line in chat])
                trial.wait(but=len(chat))
            megabytes = trial.megabytes()
            trial.wait()
            served, spent, cpu = served + count, trial.cpu() - cpu, trial.cpu()
            target = verdict("under 300", megabytes < 300)
            table.add(f"{served:,}", f"{megabytes:.0f}", micros(spent / count), target)
    return table


def rules(bench):
    table = Table(("Added terms", "In force after, ms", "p99 meanwhile, ms", "Longest wait, ms"))
    turns = {terms: partial(_change_a_rule, bench, terms) for terms in (5000, 50_000)}
    for terms, it in in_turn(bench.rounds, turns).items():
        table.add(f"{terms:,}", *map(figure, it))
    return table


class _Changed(NamedTuple):
    after: float
    p99: float
    longest: float


def _change_a_rule(bench, terms, rate=5000, seconds=6):
    with Trial(bench) as trial:
        trial.worker(lexicons=bench.workloads.lexicon(bench.folder, terms)).warm_up()
        change = {"schema": 1, "op": "add", "term": "골드팝니다", "tier": "always"}
        change |= {"category": "custom", "by": "bench", "at": 0}
        chat = bench.workloads.chat(rate * seconds)
        change_in_a_second = partial(trial.client.send, _RULES, [change], key="1")
        (timer := threading.Timer(1, change_in_a_second)).start()
        sent_at = trial.pace(chat, rate)
        timer.join()
        trial.processes[0].wait_for_output("live rules in force")
        trial.send(chat[:1])
        changed_at = trial.client.read(_RULES)[0].timestamp / 1000
        decisions = trial.decisions()
    before = min(decisions, key=lambda pair: pair[0]["id"])[0]["version"]
    in_force = min(at for decision, at in decisions if decision["version"] != before)
    delays = _delays(decisions, sent_at, 0)
    return _Changed((in_force - changed_at) * 1000, delays.p99, delays.longest)


def _drain(bench, start, texts, partitions=12):
    with Trial(bench, partitions) as trial:
        start(trial).warm_up()
        return Drained(*trial.drain(texts), trial.megabytes())


def _pace(bench, start, texts, rate):
    with Trial(bench) as trial:
        start(trial).warm_up()
        cpu = trial.cpu()
        sent_at = trial.pace(texts, rate)
        cpu = trial.cpu() - cpu
        return _delays(trial.decisions(), sent_at, cpu)


def _delays(decisions, sent_at, cpu):
    delays = [(at - sent_at[d["id"]]) * 1000 for d, at in decisions if d["id"] in sent_at]
    percentiles = statistics.quantiles(delays, n=100)
    return Delays(percentiles[49], percentiles[98], max(delays), cpu / len(delays))


def _cells(cost):
    return figure(1 / cost.cpu), micros(cost.cpu), micros(cost.wall), f"{cost.megabytes:.0f}"
