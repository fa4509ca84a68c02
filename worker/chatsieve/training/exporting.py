"""A trained network as a bundle, and back again for fine-tuning."""

import io
import logging
import shutil
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import onnx
import torch
from onnxscript import optimizer
from torch import Tensor, nn

from chatsieve.lexicon import Entry, Hit
from chatsieve.model import bundle
from chatsieve.model.bundle import Bundle, Calibration, Manifest
from chatsieve.model.graph import OUTPUTS
from chatsieve.model.inputs import UNNAMED, Encoder, Inputs
from chatsieve.text import Batch
from chatsieve.training.calibrating import score_terms
from chatsieve.training.learner import Learner
from chatsieve.training.network import Network
from chatsieve.training.recipe import Schedule


class Served(nn.Module):
    """The graph that `model.runtime` runs, on rows that it has taken from the letter table."""

    scale: Tensor
    hit_table: Tensor

    def __init__(self, learner: Learner, scale: Tensor, calibration: Calibration) -> None:
        super().__init__()
        self.network = learner.network
        self.score = score_layers(learner.network, calibration)
        self.register_buffer("scale", scale.repeat(1, learner.shape.longest_ngram + 1))
        self.register_buffer("hit_table", learner.hit_table().detach())

    def forward(
        self, rows: Tensor, inside: Tensor, owners: Tensor, hits: Tensor, pooled: Tensor
    ) -> tuple[Tensor, Tensor]:
        # A product sums and rescales at once, and ONNX Runtime's ReduceSum is four times slower.
        letters = (self.scale @ rows.float().view(len(rows), -1)).view(-1, rows.shape[2])
        logits = self.network(letters, self.hit_table, inside, owners, hits, pooled)
        scores = self.score(self.network.koas.with_gated(logits.features))
        tenths, percents = scores.sigmoid() * 1000, logits.hits.sigmoid() * 100
        return tenths.to(torch.int16), percents.to(torch.uint8)


@torch.no_grad()
def score_layers(network: Network, calibration: Calibration) -> nn.Module:
    """The heads and the score's formula as two layers: a lone message pays for each operation.

    The heads are linear, and the formula is linear on either side of zero in each of their outputs.
    So their answers to unit vectors are the weights.
    """
    features = network.direct.in_features
    width = network.koas.with_gated(torch.zeros(1, features)).shape[1]
    units = torch.cat((torch.zeros(1, width), torch.eye(width)))
    outputs = *network.koas.read(units), network.direct(units[:, :features])
    answers, sizes = torch.cat(outputs, 1), [output.shape[1] for output in outputs]
    sides = torch.cat((torch.eye(sum(sizes)), -torch.eye(sum(sizes))))
    *factors, bias = msgspec.structs.astuple(calibration)

    heads, formula = nn.Linear(width, len(sides)), nn.Linear(len(sides), 1)
    heads.weight.copy_(sides @ (answers[1:] - answers[0]).T)
    heads.bias.copy_(sides @ answers[0])
    formula.weight.copy_(score_terms(*torch.split(sides, sizes, 1)) @ torch.tensor(factors).float())
    formula.bias.fill_(bias)
    return nn.Sequential(heads, nn.ReLU(), formula)


def write_bundle(
    learner: Learner, calibration: Calibration, language: str, source: Path, out: Path
) -> None:
    """Writes the model to `out`, with the lexicon and the written lines of the folder `source`."""
    # One fixed scale: unlike dynamic quantisation, it gives the same answer in any batch.
    table = learner.letter_table().detach()
    scale = table.abs().max() / 127
    quantised, letters = (table / scale).round().to(torch.int8), io.BytesIO()
    np.save(letters, quantised.numpy())
    network = _to_onnx(Served(learner, scale, calibration).eval(), learner.encode, quantised)
    checksum = bundle.checksum(network, letters.getvalue(), learner.shape, learner.terms)
    manifest = Manifest(
        bundle.FORMAT, language, checksum, learner.shape, calibration, learner.terms
    )
    out.mkdir(parents=True, exist_ok=True)
    for part in (bundle.LEXICON, "data") if out.resolve() != source.resolve() else ():
        if (source / part).is_dir():
            shutil.copytree(
                source / part, out / part, dirs_exist_ok=True, copy_function=shutil.copyfile
            )
    (out / bundle.NETWORK).write_bytes(network)
    (out / bundle.LETTERS).write_bytes(letters.getvalue())
    (out / bundle.MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def _to_onnx(served: Served, encode: Encoder, letters: Tensor) -> bytes:
    texts = Batch(["sample one", "and a second", "third"]).texts
    hit = Hit(0, 0, 3, Entry("sample", "watch", "custom"), 0, 0)
    rows, *others = map(torch.from_numpy, encode(texts, [[hit] * 2] * len(texts)))
    inputs = (letters[rows], *others)
    any_size = torch.export.Dim.DYNAMIC
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            served,
            inputs,
            input_names=Inputs._fields,
            output_names=OUTPUTS,
            dynamic_shapes=({1: any_size}, *[{0: any_size}] * 4),
            opset_version=18,
            optimize=False,  # below instead, without folding weights: they must keep their names
            verbose=False,
        )
    assert program is not None
    optimizer.optimize(program.model, input_size_limit=8)
    model = program.model_proto
    graph = model.graph
    # The heads' own weights, which serving does not read, stay for fine-tuning.
    named = {each.name for each in graph.initializer}
    graph.initializer.extend(
        onnx.numpy_helper.from_array(weights.numpy(), name)
        for name, weights in served.network.state_dict(prefix="network.").items()
        if name not in named
    )
    values = (*graph.input, *graph.output, *graph.value_info, *graph.initializer)
    parts: list[Any] = [model, graph, *graph.node, *values]
    for part in parts:
        del part.metadata_props[:]  # stack traces, with the trainer's paths
    serialised: bytes = model.SerializeToString()
    return serialised


def read_learner(source: Bundle, entries: Sequence[Entry], schedule: Schedule) -> Learner:
    """A learner that answers as the bundle does, for a lexicon that may have changed since."""
    weights = {
        each.name: torch.tensor(onnx.numpy_helper.to_array(each))
        for each in onnx.load_from_string(source.network).graph.initializer
    }
    learner = Learner(source.manifest.shape, entries, schedule)
    network = learner.network
    network.load_state_dict({name: weights[f"network.{name}"] for name in network.state_dict()})
    known = {term: index for index, term in enumerate(source.manifest.terms, UNNAMED + 1)}
    learner.rows.data = torch.from_numpy(source.letters) * weights["scale"][0, 0]
    rows = [*range(UNNAMED + 1), *(known.get(term, UNNAMED) for term in learner.terms)]
    learner.own_hits.data = weights["hit_table"][rows]
    learner.jamo.weight.data.zero_()
    learner.categories.weight.data.zero_()
    return learner.eval()
