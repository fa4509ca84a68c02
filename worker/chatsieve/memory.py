"""The latest flagged messages, with their hits and verdicts. One chat line in five is a repeat."""

from collections.abc import Callable, Mapping, Sequence
from itertools import compress, count

from chatsieve.model.committee import Question

_CHARACTERS_AN_ENTRY = 64


class Memory:
    """Starts afresh when full, which costs far less than keeping track of the oldest.

    Each hit and every 64 characters count as an entry, so that the bound holds in bytes too.
    Clean messages are not kept: searching one again is as quick as finding it in a large dict.
    """

    def __init__(self, entries: int) -> None:
        self.entries = self._room = entries
        self._known: dict[str, Question] = {}

    def recall(
        self, texts: Sequence[str], search: Callable[[Sequence[str]], Mapping[int, Question]]
    ) -> list[Question | None]:
        """Each text's question, if it raises one. `search` gets a blank for each known text."""
        known = self._known
        questions = [*map(known.get, texts)]
        if any(questions):
            if all(questions):
                return questions
            texts = [*texts]
            for message in compress(count(), questions):
                texts[message] = ""
        for message, question in search(texts).items():
            questions[message] = known.setdefault(texts[message], question)
            self._room -= len(question.hits) + len(question.text) // _CHARACTERS_AN_ENTRY
        if self._room < 0:
            self._known, self._room = {}, self.entries
        return questions
