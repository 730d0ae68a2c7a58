"""Writes down up to thirty seconds of speech, in the language in which it is spoken."""

import zlib
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from transformers import WhisperFeatureExtractor, WhisperForConditionalGeneration, WhisperTimeStampLogitsProcessor
from transformers.utils import logging

from claimscan_core.models.speech.listening import Phrase

_SECONDS_A_STAMP, _MOST_PIECES = 0.02, 440
# Whisper's authors tell a failed reading by these two limits (Radford et al., 2022, section 4.5).
_MOST_COMPRESSION, _LEAST_LOG_CHANCE = 2.4, -1.0
_TEMPERATURES = (0.0, 0.3, 0.6)
_CHECKED_EVERY = 32


class Whisper:
    """One of OpenAI's multilingual Whisper models, or a model of the same make."""

    def __init__(self, folder: Path, device: torch.device) -> None:
        logging.disable_progress_bar()
        options = {"local_files_only": True, "use_safetensors": True, "use_kernels": False}
        model = WhisperForConditionalGeneration.from_pretrained(folder, dtype=_precision(device), **options)
        self._model, self._config = model.to(device).eval(), model.generation_config
        self._features = WhisperFeatureExtractor(model.config.num_mel_bins)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._first_stamp: int = self._config.no_timestamps_token_id + 1

    @torch.inference_mode()
    def __call__(self, sound: np.ndarray) -> list[Phrase] | None:
        """Return what is said, or None if Whisper only guesses or repeats itself however it is asked."""
        features = self._features(sound, sampling_rate=16_000, return_tensors="pt").input_features
        heard = self._model.get_encoder()(features.to(self._model.device, self._model.dtype))
        for temperature in _TEMPERATURES:
            if (pieces := self._read(heard, temperature)) is not None:
                return list(self._phrases(pieces))
        return None

    def _read(self, heard: Any, temperature: float) -> list[int] | None:
        config, cache = self._config, None

        def scores_after(*pieces: int) -> torch.Tensor:
            nonlocal cache
            given = torch.tensor([pieces], device=self._model.device)
            answer = self._model(encoder_outputs=heard, decoder_input_ids=given, cache=cache, use_cache=True)
            cache = answer.cache
            scores: torch.Tensor = answer.logits[:, -1].float().cpu()
            return scores

        # The language is found anew each time, since Whisper translates speech that is not in the one it is told.
        languages = list(config.lang_to_id.values())
        language = languages[int(scores_after(config.decoder_start_token_id)[0, languages].argmax())]
        scores = scores_after(language, config.task_to_id["transcribe"])
        stamp_rules, dice = WhisperTimeStampLogitsProcessor(config, begin_index=0), torch.Generator().manual_seed(0)
        pieces: list[int] = []
        log_chance = 0.0
        while len(pieces) < _MOST_PIECES:
            scores[:, config.suppress_tokens] = -torch.inf
            scores = stamp_rules(torch.tensor([pieces], dtype=torch.long), scores)[0].log_softmax(0)
            if scores.isnan().any():
                raise FloatingPointError("its scores are not numbers")
            piece = int(
                (scores / temperature).softmax(0).multinomial(1, generator=dice) if temperature else scores.argmax()
            )
            log_chance += float(scores[piece])
            if piece == config.eos_token_id or (len(pieces) % _CHECKED_EVERY == 0 and self._loops(pieces)):
                break
            pieces.append(piece)
            scores = scores_after(piece)
        return None if self._loops(pieces) or log_chance / (len(pieces) + 1) < _LEAST_LOG_CHANCE else pieces

    def _loops(self, pieces: list[int]) -> bool:
        text = self._tokenizer.decode([piece for piece in pieces if piece < self._first_stamp]).encode()
        return len(text) > _MOST_COMPRESSION * len(zlib.compress(text))

    def _phrases(self, pieces: list[int]) -> Iterator[Phrase]:
        """Whisper writes a time before and after each phrase."""
        start, text = 0.0, ""
        for are_stamps, run in groupby(pieces, lambda piece: piece >= self._first_stamp):
            if are_stamps:
                times = [(piece - self._first_stamp) * _SECONDS_A_STAMP for piece in run]
                yield from [Phrase(start, times[0], text)] if text else ()
                start, text = times[-1], ""
            else:
                text = self._tokenizer.decode(list(run)).strip()
        if text:
            yield Phrase(start, None, text)


def _precision(device: torch.device) -> torch.dtype:
    if device.type == "cuda":
        return torch.float16
    return torch.bfloat16 if device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
