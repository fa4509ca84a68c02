"""The latest messages, with their hits and verdicts. One chat line in five is a repeat."""

from collections.abc import Callable, Mapping, Sequence
from itertools import compress, count

from chatsieve.model.committee import Question

_CHARACTERS_AN_ENTRY = 64

Search = Callable[[Sequence[str]], Mapping[int, Question]]


class Memory:
    """Starts afresh when full, which costs far less than keeping track of the oldest.

    Each hit and every 64 characters count as an entry, so that the bound holds in bytes too.
    A clean message is kept only if it came alone. In a batch, searching one again is as quick as
    finding it in a large dict.
    """

    def __init__(self, entries: int) -> None:
        self.entries = self._room = entries
        self._known: dict[str, Question | None] = {}

    def recall(self, texts: Sequence[str], search: Search) -> list[Question | None]:
        """Each text's question, if it raises one. `search` gets a blank for each known text."""
        known = self._known
        if len(texts) == 1:
            if (text := texts[0]) not in known:
                known[text] = lone = search(texts).get(0)
                self._charge(len(lone.hits) if lone else 1, len(text))
            return [known[text]]
        questions = [*map(known.get, texts)]
        if any(questions):
            if all(questions):
                return questions
            texts = [*texts]
            for message in compress(count(), questions):
                texts[message] = ""
        hits = characters = 0
        for message, question in search(texts).items():
            questions[message] = known.setdefault(texts[message], question)
            hits += len(question.hits)
            characters += len(question.text)
        self._charge(hits, characters)
        return questions

    def _charge(self, entries: int, characters: int) -> None:
        self._room -= entries + characters // _CHARACTERS_AN_ENTRY
        if self._room < 0:
            self._known, self._room = {}, self.entries
