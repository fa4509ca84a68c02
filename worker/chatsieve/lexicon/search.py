"""Finds a lexicon's terms in a batch, by one Aho-Corasick pass over each script's folding."""

import copy
from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence

from ahocorasick_rs import BytesAhoCorasick, Implementation

from chatsieve.batches import batches
from chatsieve.lexicon import edges
from chatsieve.lexicon.entries import Entry, normal_form, overlaid
from chatsieve.lexicon.hits import Hit, standing
from chatsieve.lexicon.patterns import Pattern, compile_patterns
from chatsieve.text import Batch
from chatsieve.text.folding import Folded
from chatsieve.text.script import Script
from chatsieve.text.tables import ALPHABETS, COMBINING, LANGUAGES, SIGNALS

Found = dict[int, list[Hit]]


class Lexicon:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = tuple(dict.fromkeys(entries))
        self._searches = [_Search(*each) for each in compile_patterns(self.entries)]

    def changed(self, added: Collection[Entry], removed: Iterable[str]) -> "Lexicon":
        """Less the removed terms, and with each added entry in place of those for its term.

        It shares this lexicon's automata, so a live rule does not stall a large one.
        """
        gone = set(map(normal_form, removed))
        changed = Lexicon(added)
        kept = (entry for entry in self.entries if entry.key not in gone)
        changed.entries = tuple(overlaid(kept, changed.entries))
        gone.update(entry.key for entry in added)
        changed._searches += (search.without(gone) for search in self._searches)
        return changed

    def find(self, batch: Batch) -> list[Hit]:
        """Every hit of `by_message`, in order of message."""
        found = self.by_message(batch, batch.respelled())
        return [hit for message in sorted(found) for hit in found[message]]

    def by_message(self, batch: Batch, respelled: Batch) -> Found:
        """The messages that have hits, each with its own by start, longest first."""
        found: Found = {}
        for search in self._searches:
            source = respelled if search.language else batch
            if source.present & search.signal:
                search.run(source, found)
        if not found:
            return found
        texts, respellings = batch.texts, respelled.texts
        return {
            message: kept
            for message, hits in found.items()
            if (kept := standing(hits, texts[message], respellings[message]))
        }


class _Search:
    """The terms of one script."""

    def __init__(self, script: Script, sounds: list[bytes], patterns: list[Pattern]) -> None:
        self.signal = SIGNALS[script]
        self.language = self.signal if script in LANGUAGES else 0
        # A term of two languages is spelled in a third script, which it does not signal.
        for terms in batches(text for *_, spellings in patterns for _, text, _, _ in spellings):
            for traits in set(Batch(terms).traits.tolist()):
                self.signal |= 0 if traits & SIGNALS[script] else traits
        self._gone: set[str] = set()
        self._alphabet = ALPHABETS[script]
        self._patterns = patterns
        # A DFA is no faster, since at a kilobyte a state it outgrows the processor's cache.
        self._automaton = BytesAhoCorasick(sounds, implementation=Implementation.ContiguousNFA)

    def without(self, keys: set[str]) -> "_Search":
        narrowed = copy.copy(self)
        narrowed._gone = self._gone | keys
        return narrowed

    def run(self, batch: Batch, found: Found) -> None:
        texts = batch.texts
        messages = None
        # A language's letters all signal it, so leaving the other messages in only costs time.
        # In another script they could match, as @ does for a, though not if they came alone.
        if len(texts) > 1 and not (self.language and 2 * batch.count(self.signal) > len(texts)):
            messages = batch.having(self.signal)
            batch = Batch([texts[message] for message in messages])
        folded = Folded(batch, self._alphabet)
        if matches := self._automaton.find_matches_as_indexes(folded.heard, True):
            self._check(matches, folded, batch, messages, found)

    def _check(
        self,
        matches: list[tuple[int, int, int]],
        folded: Folded,
        batch: Batch,
        messages: Sequence[int] | None,
        found: Found,
    ) -> None:
        """Turns matches into hits, where the text as it was written bears them out."""
        text, written, in_written = batch.joined, folded.written, folded.in_written()
        starts: Sequence[int] = ()
        language, patterns, gone = self.language, self._patterns, self._gone
        place = offset = limit = 0
        for pattern, first, after in matches:
            needed, times, spellings = patterns[pattern]
            right = in_written[after]
            letters = written[in_written[first - 1] + 1 : right]
            if times and letters.count(needed) < times:
                continue
            if not starts:  # most lone messages never get this far
                starts, spelled, slots = batch.starts, folded.spelled.data, folded.slots()
            last = slots[in_written[after - 1]] >> 2
            if slots[right] >> 2 == last:
                continue  # it ends inside a character, as 보지 does in 보직
            start, end = slots[in_written[first]] >> 2, last + 1
            seen = text[start:end]
            if spelled[end] == spelled[last] or text[end] in COMBINING or seen[0] in COMBINING:
                start, end = edges.widen(text, spelled, start, end)
            for entry, term, accent, exact in spellings:
                if (accent and accent not in letters) or (gone and entry.key in gone):
                    continue
                form = edges.AS_LISTED
                if seen != term:
                    if exact and not edges.is_subsequence(exact, letters):
                        continue
                    form = edges.form_of(text, start, end, term)
                if entry.tier == "allow":
                    if form and not edges.is_to_the_letter(text[start:end], term):
                        continue
                elif not language:
                    if not edges.is_whole_word(text, start, end, term):
                        continue
                elif form >= edges.SPACED and edges.is_accident(text, start, end, entry):
                    break
                if last >= limit:  # matches come in order, so this is the next message with any
                    place = bisect_right(starts, last, place) - 1
                    offset, limit = starts[place], starts[place + 1]
                    message = messages[place] if messages else place
                    hits = found.setdefault(message, [])
                hits.append(Hit(message, start - offset, end - offset, entry, language, form))
                break
