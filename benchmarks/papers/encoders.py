"""What pretrained multilingual encoders make of a tweet. They stay frozen, and see no label."""

from functools import cache
from typing import Any

import numpy as np
import torch
from benchmarks.papers.tweets import Tweet

NAMES = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "FacebookAI/xlm-roberta-base",
)
_LAYERS = slice(7, 11)  # of 12; the last ones serve the task that the encoder was trained for
_TOKENS_STEP = 8  # few distinct lengths let torch reuse its plans


@cache
@torch.no_grad()
def embed(name: str, tweet: Tweet) -> np.ndarray:
    """Two rows: the mean over the tweet's tokens, and over those of its keyword."""
    tokeniser, encoder = _load(name)
    inputs = tokeniser(
        tweet.text,
        padding=True,
        pad_to_multiple_of=_TOKENS_STEP,
        truncation=True,
        return_offsets_mapping=True,
        return_tensors="pt",
    )
    starts, ends = inputs.pop("offset_mapping")[0].T
    layers = encoder(**inputs, output_hidden_states=True).hidden_states[_LAYERS]
    states = torch.cat(layers).float().mean(0)
    at = tweet.text.index(tweet.keyword)
    in_keyword = (starts < at + len(tweet.keyword)) & (ends > at)
    in_tweet = inputs["attention_mask"][0].bool()
    return torch.stack([states[part].mean(0) for part in (in_tweet, in_keyword)]).numpy()


@cache
def _load(name: str) -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer  # slow to import

    torch.set_num_threads(1)
    encoder = AutoModel.from_pretrained(name, dtype=torch.bfloat16, num_hidden_layers=_LAYERS.stop)
    return AutoTokenizer.from_pretrained(name), encoder.eval()
