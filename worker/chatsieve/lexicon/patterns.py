"""Turns entries into the folded byte patterns that each script is searched for."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from chatsieve.batches import batches
from chatsieve.lexicon.entries import TIERS, Entry
from chatsieve.text import Batch
from chatsieve.text.folding import Folded
from chatsieve.text.literal import EMOJI, PUNCTUATION
from chatsieve.text.script import Script
from chatsieve.text.tables import ALPHABETS, BORDER_LETTER, LANGUAGES, SIGNALS, SPACE_LETTER, WORDS

_BORDER, _SPACE = bytes([BORDER_LETTER]), bytes([SPACE_LETTER])

# Plain tuples, since the search unpacks them for every match and named ones take twice as long.
# A spelling is one way to write an entry: its text, one of its accents or 0, and its `exact`
# letters where it has accents or doubled letters that a hit must have too.
Spelling = tuple[Entry, str, int, bytes]
# A pattern is an accent or doubled letter that all its spellings need, and how many times; and
# the spellings that sound alike and play the same role, best first. A hit is for the first that it
# fits. Most false matches lack that letter, as 상 lacks an accent of 썅.
Pattern = tuple[int, int, tuple[Spelling, ...]]


def compile_patterns(
    entries: Sequence[Entry],
) -> Iterator[tuple[Script, list[bytes], list[Pattern]]]:
    """For each script, what the search listens for, and the pattern of each such sound."""
    written = Batch([entry.key for entry in entries])
    by_script: dict[Script, list[tuple[Entry, str]]] = defaultdict(list)
    for entry, text, respelled, traits in zip(
        entries, written.texts, written.respelled().texts, written.traits.tolist(), strict=True
    ):
        script = _script_of(traits)
        # Only a language's own script is searched in respelled text, where NFD is undone.
        ways = {respelled} if script in LANGUAGES else {text, unicodedata.normalize("NFD", text)}
        by_script[script] += ((entry, way) for way in sorted(ways))
        if entry.hides and (roman := script.romanise(text)):
            by_script[WORDS].append((entry, roman))
    return ((script, *_patterns(script, terms)) for script, terms in by_script.items())


def _script_of(traits: int) -> Script:
    """The script that keeps all that matters of the term."""
    scripts = [script for script in (*LANGUAGES, WORDS) if traits & SIGNALS[script]]
    if traits & SIGNALS[EMOJI]:
        return EMOJI
    if not scripts:
        return PUNCTUATION
    return scripts[0] if len(scripts) == 1 else WORDS


def _patterns(script: Script, terms: list[tuple[Entry, str]]) -> tuple[list[bytes], list[Pattern]]:
    # Repeats collapse only within a word, so "a s s" does not sound like "ass".
    together = _fold_each(script, (text for _, text in terms))
    apart = _fold_each(script, (" ".join(text) for _, text in terms))
    roles: dict[tuple[bool, bool], dict[bytes, list[Spelling]]] = defaultdict(dict)
    for (entry, text), (heard, written), (spaced, _) in zip(terms, together, apart, strict=True):
        exact = b"" if written == heard else written
        spelling = entry, text, max(set(exact).difference(heard), default=0), exact
        for sound in dict.fromkeys((heard, spaced)):
            roles[entry.tier == "allow", entry.is_harm].setdefault(sound, []).append(spelling)
    sounds, patterns = [], []
    for groups in roles.values():
        while groups:  # emptied as it is read, so that a large lexicon is never held twice
            sound, spellings = groups.popitem()
            sounds.append(sound)
            patterns.append(_pattern(sound, spellings))
    return sounds, patterns


def _pattern(heard: bytes, spellings: list[Spelling]) -> Pattern:
    if len(spellings) > 1:
        spellings.sort(key=_rank)
    *_, first = spellings[0]
    # The highest byte is the rarest: a doubled letter if there is one, else the last accent.
    for letter in sorted(set(first), reverse=True):
        if first.count(letter) > (audible := heard.count(letter)):
            times = min([exact.count(letter) for _, _, _, exact in spellings])
            if times > audible:
                return letter, times, tuple(spellings)
    return 0, 0, tuple(spellings)


def _rank(spelling: Spelling) -> tuple[int, int]:
    entry, _, _, exact = spelling
    return TIERS.index(entry.tier), -len(exact)


def _fold_each(script: Script, texts: Iterable[str]) -> Iterator[tuple[bytes, bytes]]:
    for batch in batches(texts):
        folded = Folded(Batch(batch), ALPHABETS[script])
        heard = filter(None, folded.heard.split(_BORDER))
        written = filter(None, folded.written.replace(_SPACE, b"").split(_BORDER))
        yield from zip(heard, written, strict=True)
