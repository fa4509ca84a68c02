"""The core: `scan` a batch with the lexicon, `infer` on what it flags, then `decide`."""

import copy
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import compress, count, repeat
from pathlib import Path

from msgspec import Struct, json

from chatsieve import deciding
from chatsieve.lexicon import Entry, Lexicon, read_lexicon
from chatsieve.lexicon.entries import overlaid
from chatsieve.lexicon.files import lexicon_files
from chatsieve.memory import Memory
from chatsieve.model.bundle import read_bundles
from chatsieve.model.committee import Committee, Question, percents_of
from chatsieve.policy import SHIPPED_POLICIES, Policy, strictest
from chatsieve.results import Action, Explanation, Result, Ruling
from chatsieve.text import Batch

_BATCH = 1024  # messages; past this, the arrays outgrow the processor's cache
_ALLOW: Iterable[Action] = repeat("allow")


class Scan(Struct, gc=False):
    """What the lexicon found in a batch."""

    texts: Sequence[str]
    policy: str | Sequence[str]
    questions: Sequence[Question | None]  # for each text; None where the model is not needed

    def unanswered(self) -> list[Question]:
        """The questions that have no verdict yet, each once."""
        return [*{id(it): it for it in filter(None, self.questions) if not it.verdict}.values()]


class Moderator:
    """Decides on chat messages. It keeps nothing about their writers, and threads may share it.

    Each of `bundles` replaces the shipped bundle of its language. Entries in the `lexicons` files
    replace earlier ones for the same term. `policies` add to the shipped ones, or replace them.
    It remembers its findings for about `cache_entries` of the latest messages.
    """

    def __init__(
        self,
        bundles: Iterable[Path | str] = (),
        lexicons: Iterable[Path | str] = (),
        policies: Mapping[str, Policy] | None = None,
        cache_entries: int = 100_000,
    ) -> None:
        loaded = read_bundles(bundles)
        self._committee = Committee(loaded)
        entries = [entry for bundle in loaded for entry in bundle.entries]
        for file in (file for path in lexicons for file in lexicon_files(path)):
            entries = overlaid(entries, read_lexicon(file))
        self.lexicon = self._listed = Lexicon(entries)
        self.model_version = self._committee.version
        self.policies = {**SHIPPED_POLICIES, **(policies or {})}
        self._strictest = strictest(self.policies)
        self._memory = Memory(cache_entries)

    @cached_property
    def version(self) -> str:
        """Identifies the lexicon, the models and the policies."""
        parts = json.encode(
            (self.lexicon.entries, self.model_version, self.policies), order="sorted"
        )
        return hashlib.sha256(parts).hexdigest()[:8]

    def with_rules(self, added: Iterable[Entry], removed: Iterable[str]) -> "Moderator":
        """A moderator with these changes to the lexicon as its files have it."""
        changed = copy.copy(self)
        changed.lexicon = self._listed.changed(list(added), removed)
        changed._memory = Memory(self._memory.entries)
        vars(changed).pop("version", None)
        return changed

    def moderate(
        self, texts: Sequence[str], policy: str | Sequence[str] = "default"
    ) -> list[Result]:
        """A result for each text, under one named policy or under one for each text."""
        if isinstance(texts, str):
            raise TypeError("moderate() takes a list of texts; for one, pass [text]")
        if not isinstance(policy, str) and len(policy) != len(texts):
            raise ValueError(f"{len(policy)} policies for {len(texts)} texts")
        scan = self.scan(texts, policy)
        if any(scan.questions):
            self.infer(scan.unanswered())
        return self.decide(scan)

    def scan(self, texts: Sequence[str], policy: str | Sequence[str] = "default") -> Scan:
        """A remembered text comes with its verdict."""
        if len(texts) > _BATCH:
            questions: list[Question | None] = []
            for start in range(0, len(texts), _BATCH):
                part = slice(start, start + _BATCH)
                named = policy if isinstance(policy, str) else policy[part]
                questions += self.scan(texts[part], named).questions
            return Scan(texts, policy, questions)
        if self._strictest.score_all and (scored := self._always_scored(policy, len(texts))):
            # These questions depend on the policy, so they are not remembered by their text.
            return Scan(texts, policy, [*map(self._search(texts, scored).get, range(len(texts)))])
        return Scan(texts, policy, self._memory.recall(texts, self._search))

    def cache_key(self, question: Question) -> bytes:
        """A hash of the models' version and their exact input."""
        return self._committee.cache_key(question)

    def infer(self, questions: Sequence[Question]) -> None:
        """Gives each question its verdict."""
        if questions:
            for question, verdict in zip(questions, self._committee.answer(questions), strict=True):
                question.verdict = verdict

    def decide(self, scan: Scan) -> list[Result]:
        """Every question must have its verdict."""
        texts, names, questions = scan.texts, scan.policy, scan.questions
        results = [*map(Result, _ALLOW, texts)]
        if any(questions):  # most lone messages have none, and skip setting up the loop
            for message in compress(count(), questions):
                question = questions[message]
                assert question
                policy = self._policy(names if isinstance(names, str) else names[message])
                results[message] = deciding.decide(texts[message], question, policy)
        known = self.policies
        if not (names in known if isinstance(names, str) else known.keys() >= set(names)):
            for result, name in zip(results, _each(names, len(texts)), strict=True):
                if name not in known:
                    result.reasons = [*result.reasons, "unknown_policy"]
        return results

    def count_cleared(self, questions: Iterable[Question]) -> int:
        """How many hits the model spared from being hidden, at the default threshold."""
        threshold = self.policies["default"].confirm_from
        return sum(
            hit.entry.hides and deciding.confidence_of(hit, percent) < threshold
            for question in questions
            for hit, percent in zip(question.hits, percents_of(question.verdict), strict=True)
        )

    def explain(self, text: str, policy: str = "default") -> Explanation:
        """The result, with every hit and what the model made of it."""
        scan = self.scan([text], policy)
        self.infer(scan.unanswered())
        rulings = []
        for question in filter(None, scan.questions):
            for hit, percent in zip(question.hits, percents_of(question.verdict), strict=True):
                entry = hit.entry
                sure = deciding.confidence_of(hit, percent) if entry.is_ruled_on else 0.0
                confirmed = entry.is_ruled_on and sure >= self._policy(policy).confirm_from
                named = entry.term, entry.tier, entry.category
                rulings.append(Ruling(hit.start, hit.end, *named, sure, confirmed))
        return Explanation(self.decide(scan)[0], rulings)

    def _search(self, texts: Sequence[str], scored: Sequence[int] = ()) -> dict[int, Question]:
        batch = Batch(texts)
        respelled = batch.respelled()
        hits = self.lexicon.by_message(batch, respelled)
        return self._committee.questions(respelled, hits, scored) if hits or scored else {}

    def _policy(self, name: str) -> Policy:
        return self.policies.get(name, self._strictest)

    def _always_scored(self, names: str | Sequence[str], total: int) -> list[int]:
        policies = map(self._policy, _each(names, total))
        return [message for message, policy in enumerate(policies) if policy.score_all]


def _each(names: str | Sequence[str], total: int) -> Iterable[str]:
    return repeat(names, total) if isinstance(names, str) else names
