"""A bundle's network in ONNX Runtime: arrays in, and the bytes of its two outputs back."""

import os
from typing import Any

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it reports its use, unless told before import

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession, OrtValue, SessionOptions

from chatsieve.model.bundle import Bundle, BundleError
from chatsieve.model.inputs import HIT_FIELDS, Inputs

OUTPUTS = "scores", "confidences"
_ERRORS_ONLY = 3
_FEW_POSITIONS, _FEW_HITS = 128, 6  # enough for most chat lines

Arrays = tuple[NDArray[Any], ...]  # in the order of `Inputs`


class Graph:
    def __init__(self, bundle: Bundle) -> None:
        # A memory plan is kept for each size of input, which suits only the few bound ones.
        self._session, self._planning = _load(bundle, plans=False), _load(bundle, plans=True)
        self._idle: dict[int, _Bound] = {}

    def run(self, inputs: Arrays) -> tuple[bytes, bytes]:
        """The scores and the confidences. The latter may end with those of extra blank hits."""
        _, inside, _, hits, pooled = inputs
        size, messages = len(inside), len(pooled) - 1
        if messages != 1 or size > _FEW_POSITIONS or len(hits) > _FEW_HITS:
            scores, confidences = self._session.run(OUTPUTS, _named(inputs))
            return scores.tobytes(), confidences.tobytes()
        # Taken out while in use, so that threads never share one.
        bound = self._idle.pop(size, None) or _Bound(self._planning, inputs)
        outputs = bound.run(inputs)
        self._idle[size] = bound
        return outputs


class _Bound:
    """Buffers that the session already knows, for one short message of a given size.

    Copying into them costs far less than handing over new arrays.
    """

    def __init__(self, session: InferenceSession, like: Arrays) -> None:
        inputs = {name: np.zeros_like(array) for name, array in _named(like).items()}
        inputs["hits"] = np.zeros((_FEW_HITS, len(HIT_FIELDS)), np.intp)
        self._session, self._binding = session, session.io_binding()
        self._inputs = [array.data.cast("B") for array in inputs.values()]
        self._outputs = session.run(OUTPUTS, inputs)
        for name, array in inputs.items():
            self._binding.bind_ortvalue_input(name, OrtValue.ortvalue_from_numpy(array))
        for name, array in zip(OUTPUTS, self._outputs, strict=True):
            self._binding.bind_ortvalue_output(name, OrtValue.ortvalue_from_numpy(array))

    def run(self, inputs: Arrays) -> tuple[bytes, bytes]:
        for place, buffer in enumerate(self._inputs):
            buffer[:] = inputs[place].tobytes().ljust(len(buffer), b"\0")  # zeros are blank hits
        self._session.run_with_iobinding(self._binding)
        scores, confidences = self._outputs
        return scores.tobytes(), confidences.tobytes()


def _load(bundle: Bundle, *, plans: bool) -> InferenceSession:
    options = SessionOptions()
    options.intra_op_num_threads = 1  # workers scale by process
    options.enable_mem_pattern = plans
    options.enable_cpu_mem_arena = not plans  # malloc is quicker for small buffers only
    options.log_severity_level = _ERRORS_ONLY
    try:
        return InferenceSession(bundle.network, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise BundleError(f"bundle {bundle.folder} does not load: {error}") from error


def _named(inputs: Arrays) -> dict[str, NDArray[Any]]:
    return dict(zip(Inputs._fields, inputs, strict=True))
