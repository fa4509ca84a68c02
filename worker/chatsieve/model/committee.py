"""The languages' models together: each hit goes to one, and a message gets its highest score."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct, msgpack

from chatsieve.lexicon import Hit
from chatsieve.model.bundle import Bundle
from chatsieve.model.runtime import Model
from chatsieve.text import Batch
from chatsieve.text.tables import LANGUAGES, SIGNALS

_SIGNALS = {language.name: SIGNALS[language] for language in LANGUAGES}


class Question(Struct, gc=False):
    """All that the models are told about a flagged message, and then their verdict on it."""

    text: str  # respelled
    languages: int  # the signal bits of the models that read it
    hits: list[Hit]  # each with the language that rules on it
    verdict: bytes = b""


# A verdict is the score in tenths, as two bytes (low first), then each hit's confidence in %.
def score_of(verdict: bytes) -> float:
    return (verdict[0] | verdict[1] << 8) / 10


def percents_of(verdict: bytes) -> bytes:
    return verdict[2:]


class Committee:
    def __init__(self, bundles: Sequence[Bundle]) -> None:
        self._models = {_SIGNALS[bundle.manifest.language]: Model(bundle) for bundle in bundles}
        self._every_language = sum(self._models)
        self._first_language = min(self._models)
        self._listed_by = {
            entry.term: _SIGNALS[bundle.manifest.language]
            for bundle in bundles
            for entry in bundle.entries
        }
        checksums = "".join(model.checksum for model in self._models.values())
        self.version = hashlib.sha256(checksums.encode()).hexdigest()[:12]

    def questions(
        self, batch: Batch, found: Mapping[int, list[Hit]], also: Iterable[int]
    ) -> dict[int, Question]:
        """By message: for those of a respelled batch that have hits, and `also` for these."""
        texts = batch.texts
        questions: dict[int, Question] = {}
        for message, hits in found.items():
            languages = 0
            for hit in hits:
                if not hit.language:
                    hit.language = self._judge(hit, self._languages(batch, message))
                languages |= hit.language
            questions[message] = Question(texts[message], languages, hits)
        for message in also:
            if batch.traits[message]:  # or else there is nothing to read
                question = questions.setdefault(message, Question(texts[message], 0, []))
                question.languages |= self._languages(batch, message) or self._first_language
        return questions

    def cache_key(self, question: Question) -> bytes:
        marks = [
            (hit.language, hit.start, hit.end, hit.form, hit.entry.term, hit.entry.is_harm)
            for hit in question.hits
        ]
        text = question.text.encode("utf-8", "surrogatepass")
        exact = msgpack.encode((self.version, question.languages, marks, text))
        return hashlib.blake2b(exact, digest_size=16).digest()

    def answer(self, questions: Sequence[Question]) -> list[bytes]:
        languages = {question.languages for question in questions}
        if len(languages) == 1 and (only := self._models.get(languages.pop())):
            return only.run([it.text for it in questions], [it.hits for it in questions])
        verdicts = [b""] * len(questions)
        for language, model in self._models.items():
            asked = {place: it for place, it in enumerate(questions) if it.languages & language}
            texts = [it.text for it in asked.values()]
            hits = [[hit for hit in it.hits if hit.language == language] for it in asked.values()]
            for place, own in zip(asked, model.run(texts, hits) if asked else (), strict=True):
                earlier = verdicts[place]
                verdicts[place] = _merged(earlier, own, asked[place], language) if earlier else own
        return verdicts

    def _languages(self, batch: Batch, message: int) -> int:
        return int(batch.traits[message]) & self._every_language

    def _judge(self, hit: Hit, around: int) -> int:
        """A Latin term goes to the model that lists it, unless the text is in another language."""
        home = self._listed_by.get(hit.entry.term, self._first_language)
        return home if home & around or not around else around & -around


def _merged(earlier: bytes, latest: bytes, question: Question, language: int) -> bytes:
    """One verdict from those of the models before `language` and its own."""
    theirs, own = iter(percents_of(earlier)), iter(percents_of(latest))
    return max(earlier[:2], latest[:2], key=score_of) + bytes(
        next(own if hit.language == language else theirs)
        for hit in question.hits
        if hit.language <= language
    )
