"""Applies a policy to the model's verdict on one message, and hides what is confirmed."""

from codecs import utf_16_le_encode

from chatsieve.lexicon import Hit
from chatsieve.model.committee import Question, percents_of, score_of
from chatsieve.policy import Policy
from chatsieve.results import Result, Span


def confidence_of(hit: Hit, percent: int) -> float:
    return 1.0 if hit.certain else percent / 100


def decide(text: str, question: Question, policy: Policy) -> Result:
    percents, score = percents_of(question.verdict), score_of(question.verdict)
    result = Result("allow", text, score=score)  # half stay so, and never need lists of their own
    covered = 0
    for place, hit in enumerate(question.hits):
        entry = hit.entry
        if not entry.is_ruled_on:
            continue  # it only got the message its score
        confidence = confidence_of(hit, percents[place])
        if confidence < policy.confirm_from:
            continue
        if not entry.is_harm:
            if hit.end <= covered:
                continue  # part of a longer term, which alone says what was meant
            covered = hit.end
        treatment = policy.action_for(entry.category)
        if treatment == "allow":
            continue
        if treatment == "escalate":
            result.action = "escalate"
        if entry.category not in result.reasons:
            result.reasons = [*result.reasons, entry.category]
        if entry.hides:
            start, end = hit.start, hit.end
            _add(result, Span(start, end, start, end, entry.term, entry.category, confidence))

    if score >= policy.escalate_from:
        result.action, result.reasons = "escalate", [*result.reasons, "offensive"]
    elif score >= policy.borderline_from:
        result.reasons = [*result.reasons, "borderline"]
    if spans := result.spans:
        if _utf16_length(text) != len(text):
            _count_in_utf16(text, spans)
        if result.action == "allow":
            result.action = "mask"
        result.text = _masked(text, spans, policy.mask)
    return result


def _add(result: Result, span: Span) -> None:
    """Hits come in order of start. Those that overlap become one span, named for the longest."""
    if not result.spans:
        result.spans = [span]
        return
    last = result.spans[-1]
    if last.end <= span.start:
        result.spans.append(span)
        return
    longest = span if len(span.term) > len(last.term) else last
    last.term, last.category = longest.term, longest.category
    last.end = last.end_utf16 = max(last.end, span.end)
    last.confidence = max(last.confidence, span.confidence)


def _masked(text: str, spans: list[Span], mask: str) -> str:
    parts: list[str] = []
    shown_from = 0
    for span in spans:
        parts += text[shown_from : span.start], mask * (span.end - span.start)
        shown_from = span.end
    return "".join(parts) + text[shown_from:]


def _utf16_length(text: str) -> int:
    return len(utf_16_le_encode(text, "surrogatepass")[0]) // 2


def _count_in_utf16(text: str, spans: list[Span]) -> None:
    position = units = 0
    for span in spans:
        span.start_utf16 = units + _utf16_length(text[position : span.start])
        span.end_utf16 = units = span.start_utf16 + _utf16_length(text[span.start : span.end])
        position = span.end
