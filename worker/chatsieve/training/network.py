"""The network: KOAS's three convolutions and task heads, and a head that rules on each hit."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from chatsieve.model.bundle import Shape

TASKS = ("abuse", "sentiment")
_HEAD_WIDTH = 32


class Logits(NamedTuple):
    """Row 0 of each is a blank."""

    abuse: Tensor  # (messages, 1)
    sentiment: Tensor  # (messages, 3)
    direct: Tensor  # (messages, 1): offensiveness, supervised directly
    hits: Tensor  # (hits, 1)
    features: Tensor  # (messages, 3 * filters)


class KoasHeads(nn.Module):
    """Each task reads its own features, the shared ones and, if gated, the other task's."""

    def __init__(self, filters: int, gates: Sequence[str]) -> None:
        super().__init__()
        self.gates = nn.ModuleDict({task: nn.Linear(filters, filters) for task in gates})
        self.abuse = nn.Linear((2 + ("abuse" in gates)) * filters, 1)
        self.sentiment = nn.Linear((2 + ("sentiment" in gates)) * filters, 3)

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        return self.read(self.with_gated(features))

    def with_gated(self, features: Tensor) -> Tensor:
        """The features, then what each gate lets through."""
        abuse, _, sentiment = features.chunk(3, dim=1)
        other = {"abuse": sentiment, "sentiment": abuse}
        gated = [gate(other[task]).sigmoid() for task, gate in self.gates.items()]
        return torch.cat([features, *gated], 1)

    def read(self, with_gated: Tensor) -> tuple[Tensor, Tensor]:
        abuse, shared, sentiment, *gated = with_gated.chunk(3 + len(self.gates), dim=1)
        read = {"abuse": [abuse, shared], "sentiment": [sentiment, shared]}
        for task, passed in zip(self.gates, gated, strict=True):
            read[task].append(passed)
        for_abuse, for_sentiment = (torch.cat(read[task], 1) for task in TASKS)
        return self.abuse(for_abuse), self.sentiment(for_sentiment)


class Network(nn.Module):
    """Everything after the embeddings, which training and serving hold in different forms."""

    def __init__(self, shape: Shape, dropout: float = 0) -> None:
        super().__init__()
        width, features = shape.embedding, 3 * shape.filters
        *context, last = shape.dilations
        self.context = nn.ModuleList(
            nn.Conv1d(width, width, 3, padding=dilation, dilation=dilation) for dilation in context
        )
        # The abuse, shared and sentiment convolutions, side by side as one.
        self.tasks = nn.Conv1d(width, features, 3, padding=last, dilation=last)
        self.koas = KoasHeads(shape.filters, shape.gates)
        self.direct = nn.Linear(features, 1)
        self.hit = nn.Linear(3 * features + 2 * width, _HEAD_WIDTH)
        self.ruling = nn.Linear(_HEAD_WIDTH, 2)  # should it be hidden; is a person meant
        self.dropout = nn.Dropout(dropout)

    def forward(
        self,
        letters: Tensor,
        hit_table: Tensor,
        inside: Tensor,
        owners: Tensor,
        hits: Tensor,
        pooled: Tensor,
    ) -> Logits:
        """`letters` are the embedded positions; `model.inputs.Inputs` explains the rest."""
        pick = functional.embedding  # of the ways to take rows, it exports as one operation
        edges, names, message, is_harm = torch.split(hits, [2, 2, 1, 1], dim=1)
        # A hit's first position learns its term, and its last one how it was written.
        marks = pick(names, hit_table)
        marked = letters.index_put((edges,), marks, accumulate=True)
        # Zeroing the gaps before each convolution keeps packed messages from seeing each other.
        flow = self.dropout(marked).T[None] * inside
        for convolution in self.context:
            flow = (flow + convolution(flow).relu()) * inside
        local = self.tasks(flow).relu().squeeze(0).T
        features = self.dropout(max_by_owner(local, owners, pooled))

        parts = pick(edges, local), pick(message, features), marks
        known = torch.cat([part.flatten(1) for part in parts], 1)
        rulings = self.ruling(self.hit(known).relu())
        abuse, sentiment = self.koas(features)
        return Logits(abuse, sentiment, self.direct(features), rulings.gather(1, is_harm), features)


def max_by_owner(rows: Tensor, owners: Tensor, pooled: Tensor) -> Tensor:
    """Max-pooling over each message of a packed batch, for rows that are never negative."""
    zeros = pooled.expand(-1, rows.shape[1])
    if torch.onnx.is_in_onnx_export():
        # torch exports scatter_reduce element by element, at several times the cost.
        return torch.onnx.ops.symbolic(
            "ScatterND",
            (zeros, owners, rows),
            {"reduction": "max"},
            dtype=rows.dtype,
            shape=zeros.shape,
        )
    return zeros.scatter_reduce(0, owners.expand_as(rows), rows, "amax")
