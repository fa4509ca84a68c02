"""A large pretrained encoder, fine-tuned to grade text. It only ever labels data for the CNN."""

from collections.abc import Iterator, Sequence
from random import Random

import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from chatsieve.training.examples import SENTIMENTS, Example
from chatsieve.training.fitting import rise_and_fall
from chatsieve.training.recipe import Grading

_BATCH, _LONGEST = 32, 64  # texts; tokens
_RATE, _HEAD_RATE, _WARM_UP = 6e-5, 5e-4, 0.06
_SENTIMENT_WEIGHT = 0.3


class Grader(nn.Module):
    """Its logits are abuse, offensiveness, and the sentiments, which only help it learn."""

    def __init__(self, grading: Grading, random: Random) -> None:
        super().__init__()
        self._tokenise = AutoTokenizer.from_pretrained(grading.encoder)
        self.encoder = AutoModel.from_pretrained(
            grading.encoder, num_hidden_layers=grading.layers, add_pooling_layer=False
        )
        self.encoder.embeddings.requires_grad_(False)
        self.head = nn.Linear(self.encoder.config.hidden_size, 2 + len(SENTIMENTS))
        self._epochs, self._random = grading.epochs, random
        self.eval()  # without dropout, which is slow on a CPU, even while it learns

    def forward(self, texts: Sequence[str]) -> Tensor:
        tokens = self._tokenise(
            texts, truncation=True, max_length=_LONGEST, padding=True, return_tensors="pt"
        )
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(**tokens).last_hidden_state
        mask = tokens["attention_mask"][..., None]
        logits: Tensor = self.head((states.float() * mask).sum(1) / mask.sum(1))
        return logits

    def learn(self, examples: Sequence[Example]) -> None:
        """Each example has its abuse, offensiveness and sentiment."""
        texts = [each.text for each in examples]
        grades = torch.tensor([(each.abuse, each.offensiveness) for each in examples]).float()
        sentiments = torch.tensor([each.sentiment for each in examples])
        batches = [batch for _ in range(self._epochs) for batch in self._batches(texts)]
        groups = [
            {"params": self.encoder.parameters(), "lr": _RATE},
            {"params": self.head.parameters(), "lr": _HEAD_RATE},
        ]
        optimiser = torch.optim.AdamW(groups, fused=True)
        rate = rise_and_fall(optimiser, len(batches), _WARM_UP)
        for batch in tqdm(batches, "grader", unit="batch"):
            logits = self([texts[row] for row in batch])
            loss = 2 * functional.binary_cross_entropy_with_logits(logits[:, :2], grades[batch])
            loss += _SENTIMENT_WEIGHT * functional.cross_entropy(logits[:, 2:], sentiments[batch])
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            rate.step()

    @torch.no_grad()
    def grade(self, texts: Sequence[str]) -> list[list[float]]:
        """Each text's abuse and offensiveness, from 0 to 1."""
        grades = torch.zeros(len(texts), 2)
        for batch in tqdm([*self._batches(texts)], "grading", unit="batch"):
            grades[batch] = self([texts[row] for row in batch])[:, :2].sigmoid()
        return grades.tolist()

    def _batches(self, texts: Sequence[str]) -> Iterator[list[int]]:
        """Rows of like length, so that little is padding, in no order."""
        lengths = map(len, self._tokenise(texts, truncation=True, max_length=_LONGEST)["input_ids"])
        ranked = sorted((size, self._random.random(), row) for row, size in enumerate(lengths))
        starts = range(0, len(ranked), _BATCH)
        for start in self._random.sample(starts, len(starts)):
            yield [row for *_, row in ranked[start : start + _BATCH]]
