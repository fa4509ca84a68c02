"""What the desk does with an escalation and with a ruling. Knows neither Kafka nor Faust."""

from collections.abc import Awaitable, Callable, MutableMapping

from msgspec import Struct
from msgspec.structs import replace

from chatsieve.desk.cases import Case, Cases
from chatsieve.desk.records import Offender, Ruling, correction, user_of, was_examined
from chatsieve.desk.strikes import Strike, Strikes
from chatsieve.events import Escalation
from chatsieve.settings import Settings

MAX_STRIKES = 200_000  # of all users together

# Takes a topic's name before the prefix, a key and a record; returns once the broker has it.
Publish = Callable[[str, str, Struct], Awaitable[None]]


class Ledger:
    """Every step publishes before it changes a table, and is safe to repeat.

    So a crash at any point may repeat a record, but cannot lose one. Take one step at a time.
    Times are epoch milliseconds.
    """

    def __init__(
        self,
        settings: Settings,
        cases: MutableMapping[str, Case],
        strikes: MutableMapping[str, Strikes],
        publish: Publish,
    ) -> None:
        self._settings, self._strikes, self._publish = settings, strikes, publish
        self.cases = Cases(cases, settings.queue_size, settings.queue_size_per_user)
        self.dropped = {"full": 0, "expired": 0}  # open cases that no moderator ruled on

    async def escalate(self, decision: Escalation, now: int) -> None:
        case = self.cases.get(decision.decision_id)
        if case is None:
            opened = Case(decision=decision, ruling=None, updated_at=now)
            self.dropped["full"] += self.cases.put(decision.decision_id, opened)
        elif case.ruling and not case.decision:
            await self._close(decision, case.ruling, None, now)
        await self._count(decision, case.ruling if case else None, now)

    async def review(self, ruling: Ruling, now: int) -> None:
        """The latest ruling stands."""
        case = self.cases.get(ruling.decision_id)
        decision = (case.decision if case else None) or ruling.decision
        earlier = case.ruling if case and case.decision else None
        if earlier and ruling.is_replay_up_to(earlier):
            ruling = earlier
        else:
            await self._close(decision, replace(ruling, decision=None), earlier, now)
        if decision and decision.action == "escalate":
            await self._count(decision, ruling, now)

    async def expire(self, now: int) -> None:
        before = now - int(self._settings.queue_expiry * 1000)
        self.dropped["expired"] += self.cases.expire(before)
        # Strikes outlive their window, since the desk may be that far behind its topic.
        before -= int(self._settings.offender_window * 1000)
        room = MAX_STRIKES
        for user, record in sorted(self._strikes.items(), key=lambda it: -it[1].updated_at):
            room -= len(record.strikes)
            if room < 0 or record.updated_at < before:
                del self._strikes[user]

    def is_offender(self, user: str | None) -> bool:
        record = Strikes() if user is None else self._strikes.get(user, Strikes())
        return sum(strike.reported for strike in record.standing) >= self._settings.offender_count

    async def _close(
        self, decision: Escalation | None, ruling: Ruling, earlier: Ruling | None, now: int
    ) -> None:
        settings, decision_id = self._settings, ruling.decision_id
        await self._publish(settings.rulings_topic, decision_id, replace(ruling, decision=decision))
        if decision and ruling.ruling != (earlier.ruling if earlier else "uphold"):
            key = user_of(decision) or decision_id
            await self._publish(settings.corrections_topic, key, correction(decision, ruling))
        self.cases.put(decision_id, Case(decision=decision, ruling=ruling, updated_at=now))

    async def _count(self, decision: Escalation, ruling: Ruling | None, now: int) -> None:
        if decision.user_id is None or not was_examined(decision):
            return
        user, settings = str(decision.user_id), self._settings
        known = self._strikes.get(user, Strikes())
        record = known.adding(Strike(decision.event_at, decision.decision_id))
        if ruling:
            record = record.marking([decision.decision_id], overturned=ruling.ruling == "overturn")
        if record == known:
            return
        if due := record.due(settings.offender_count, settings.offender_window * 1000):
            report = Offender(
                user_id=decision.user_id,
                count=len(due),
                decision_ids=[strike.decision_id for strike in due],
                first_at=due[0].event_at,
                last_at=due[-1].event_at,
            )
            await self._publish(settings.offenders_topic, user, report)
            record = record.marking(report.decision_ids, reported=True)
        self._strikes[user] = replace(record, updated_at=now)
