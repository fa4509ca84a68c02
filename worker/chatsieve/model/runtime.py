"""One language's model: messages and their hits in, verdicts out."""

from collections.abc import Sequence

from chatsieve.lexicon import Hit
from chatsieve.model.bundle import Bundle
from chatsieve.model.graph import Graph
from chatsieve.model.inputs import Encoder

_CHARACTERS_A_RUN = 4_000  # keeps the activations in the processor's cache


class Model:
    def __init__(self, bundle: Bundle) -> None:
        self.checksum = bundle.manifest.sha256
        self._letters = bundle.letters
        self._encode = Encoder(bundle.manifest.shape, bundle.manifest.terms)
        self._graph = Graph(bundle)

    def run(self, texts: Sequence[str], hits: Sequence[Sequence[Hit]]) -> list[bytes]:
        """A verdict for each respelled text and its hits."""
        verdicts: list[bytes] = []
        first = characters = 0
        for place, text in enumerate(texts):
            if characters >= _CHARACTERS_A_RUN:
                verdicts += self._run(texts[first:place], hits[first:place])
                first, characters = place, 0
            characters += len(text) + 1
        return verdicts + self._run(texts[first:], hits[first:])

    def _run(self, texts: Sequence[str], hits: Sequence[Sequence[Hit]]) -> list[bytes]:
        rows, inside, owners, located, pooled = self._encode(texts, hits)
        taken = self._letters.take(rows, 0)
        tenths, percents = self._graph.run((taken, inside, owners, located, pooled))
        verdicts, score, start = [], 2, 1  # past the blanks
        for own in hits:
            end = start + len(own)
            verdicts.append(tenths[score : score + 2] + percents[start:end])
            score, start = score + 2, end
        return verdicts
