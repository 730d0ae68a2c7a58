"""Finds where someone speaks. Given silence or music, Whisper would make words up."""

from importlib.metadata import distribution

import numpy as np

import claimscan_core.models.runtime.int8  # noqa: F401  It switches ONNX Runtime's reporting off.

FRAME = 512
"""The samples that one answer stands for, at 16,000 a second."""
_CONTEXT = 64
_MODEL = "silero_vad/data/silero_vad_16k_sequence.onnx"
_LOUDEST, _MOST_GAIN = 0.7, 50


class VoiceFinder:
    """Runs Silero's detector. Its package is not imported, since that would limit torch to one thread."""

    def __init__(self) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.inter_op_num_threads = options.intra_op_num_threads = 1
        path = str(distribution("silero-vad").locate_file(_MODEL))
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def __call__(self, sound: np.ndarray) -> np.ndarray:
        """Return the chance that each frame is speech. A quiet recording is made louder first."""
        gain = _LOUDEST / max(float(np.abs(sound).max()), _LOUDEST / _MOST_GAIN)
        padded = np.pad(sound * gain, (_CONTEXT, -len(sound) % FRAME))
        frames = np.lib.stride_tricks.sliding_window_view(padded, _CONTEXT + FRAME)[::FRAME]
        state = np.zeros((1, 1, 128), np.float32)
        chances: np.ndarray = self._session.run(None, {"input": frames.copy(), "h": state, "c": state})[0]
        return chances.ravel()
