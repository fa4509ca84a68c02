"""Fits the score's formula on `dev`, and scales it so that 40 and 72 mean what KOAS says."""

from collections.abc import Sequence
from math import log

import torch
from torch import Tensor
from torch.nn import functional

from chatsieve.lexicon import Lexicon
from chatsieve.model.bundle import Calibration
from chatsieve.policy import Policy
from chatsieve.training.corpora import Graded
from chatsieve.training.examples import NEGATIVE, POSITIVE, Example
from chatsieve.training.fitting import read
from chatsieve.training.learner import Learner
from chatsieve.training.packing import hits_by_message

# Moderators' time is dear, so escalation starts where nearly four in five deserve it.
_ESCALATION_PRECISION = 0.79
_LEAST_GAP = 1.5  # logits between the thresholds: any less, and most scores would be 0 or 100


def score_terms(abuse: Tensor, sentiment: Tensor, direct: Tensor) -> Tensor:
    """What alpha, beta and gamma multiply."""
    y = torch.split(sentiment, 1, dim=1)
    return torch.cat((y[NEGATIVE] - y[POSITIVE].relu(), abuse, direct), 1)


def calibrate(learner: Learner, graded: Graded, lexicon: Lexicon) -> Calibration:
    weights = _regress(*_flagged(learner, graded.for_factors, lexicon))
    terms, targets = _flagged(learner, graded.for_thresholds, lexicon)

    ranked, order = (terms @ weights).sort(descending=True)
    # Borderline starts where a message is more likely offensive to some degree than not.
    likely = ranked[torch.where(targets[order] >= 0.5, 1, -1).cumsum(0).argmax()].item()
    precision = (targets[order] == 1).cumsum(0) / torch.arange(1, len(order) + 1)
    precise = (precision >= min(_ESCALATION_PRECISION, precision.max().item())).nonzero()
    critical = ranked[precise[-1, 0]].item()
    borderline = min(likely, critical - _LEAST_GAP)

    low, high = _logit(Policy.borderline_from), _logit(Policy.escalate_from)
    scale = (high - low) / (critical - borderline)
    alpha, beta, gamma = (round(scale * weight, 4) for weight in weights.tolist())
    return Calibration(alpha, beta, gamma, round(high - scale * critical, 4))


def _flagged(
    learner: Learner, examples: Sequence[Example], lexicon: Lexicon
) -> tuple[Tensor, Tensor]:
    """The score's terms and the offensiveness of each example that would reach the model."""
    hits = hits_by_message(lexicon, [example.text for example in examples])
    flagged = [example for example, found in zip(examples, hits, strict=True) if found]
    terms = torch.cat([score_terms(*logits[:3]) for _, logits in read(learner, flagged, lexicon)])
    return terms, torch.tensor([each.offensiveness for each in flagged], dtype=torch.float32)


def _regress(terms: Tensor, targets: Tensor) -> Tensor:
    """Logistic regression on soft labels; the intercept is left out of the answer.

    The factors are squares, since no sign of abuse should lower the score.
    """
    weights = torch.full((terms.shape[1] + 1,), 0.5, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = functional.binary_cross_entropy_with_logits(
            terms @ weights[1:].square() + weights[0], targets
        )
        torch.autograd.backward(value)
        return value

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return weights.detach()[1:].square()


def _logit(score: float) -> float:
    return log(score / (100 - score))
