"""LoRA training that can be killed and resumed."""

import math
import sys
import time
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import peft
import torch
from torch import Tensor
from tqdm import tqdm

from kg_loader.durable import replacing

from ..decoding import int8
from ..decoding.memory import keep_freed_memory
from .batches import IGNORED, Batch
from .settings import Settings

SAVE_SECONDS = 120
WARMUP_STEPS = 20
DECAY_SHARE = 0.4  # of the run, at its end, over which the rate falls to nothing


def add_adapter(model: Any, settings: Settings) -> Any:
    """Return the model with a new adapter on every linear layer of its body."""
    torch.manual_seed(settings.seed)
    task = "SEQ_2_SEQ_LM" if settings.plotter else "CAUSAL_LM"
    config = peft.LoraConfig(r=settings.rank, lora_alpha=settings.rank, target_modules="all-linear", task_type=task)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "fan_in_fan_out")  # peft sets it rightly by itself
        adapted = peft.get_peft_model(model, config).eval()  # no dropout: a run rarely sees a story twice
    if int8.is_supported(model.device):
        int8.quantize(model.base_model, trainable=True)
    return adapted


def fit(adapted: Any, batches: Sequence[Batch], settings: Settings, checkpoint: Path) -> None:
    """Take one step for each batch that the checkpoint has not seen."""
    weights = {name: weight for name, weight in adapted.named_parameters() if weight.requires_grad}
    optimizer = torch.optim.AdamW(weights.values(), betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    keep_freed_memory()
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        adapted.load_state_dict(state["weights"], strict=False)
        optimizer.load_state_dict(state["optimizer"])
        done = state["done"]
        print(f"Resuming at step {done} of {len(batches)}", file=sys.stderr)
    # On a CPU the output layer is cut to the tokens of the corpus, if those are enough to stand for the language.
    vocabulary = torch.cat(
        [batch.tokens.flatten() for batch in batches] + [batch.targets.flatten() for batch in batches]
    ).unique()
    head = _Head(
        adapted, vocabulary[vocabulary >= 0] if len(vocabulary) > 10_000 and adapted.device.type == "cpu" else None
    )
    saved, recent = time.monotonic(), math.nan
    with tqdm(total=len(batches), initial=done, desc="Training", unit="step", mininterval=1, smoothing=0.02) as bar:
        for step in range(done, len(batches)):
            share = min((step + 1) / min(WARMUP_STEPS, len(batches)), 1, (1 - step / len(batches)) / DECAY_SHARE)
            optimizer.param_groups[0]["lr"] = settings.learning_rate * share
            loss = head.losses(batches[step]).mean()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            recent = loss.item() if math.isnan(recent) else 0.97 * recent + 0.03 * loss.item()
            bar.set_postfix(loss=f"{recent:.3f}", refresh=False)
            bar.update()
            if time.monotonic() - saved > SAVE_SECONDS or step + 1 == len(batches):
                with replacing(checkpoint) as draft:
                    torch.save({"weights": weights, "optimizer": optimizer.state_dict(), "done": step + 1}, draft)
                saved = time.monotonic()


def perplexity(adapted: Any, batches: Sequence[Batch]) -> float:
    """Return the perplexity of the learnt tokens, over the whole vocabulary."""
    head = _Head(adapted, None)
    with torch.no_grad():
        return math.exp(torch.cat([head.losses(batch) for batch in batches]).mean().item())


class _Head:
    """The output layer, applied only where there is something to learn."""

    def __init__(self, adapted: Any, vocabulary: Tensor | None) -> None:
        self.body = adapted.get_base_model().base_model
        weight = adapted.get_output_embeddings().weight  # (vocabulary, width)
        self.vocabulary = vocabulary
        self.weight = weight if vocabulary is None else weight[vocabulary]

    def losses(self, batch: Batch) -> Tensor:
        tokens, targets = batch.tokens.to(self.weight.device), batch.targets.to(self.weight.device)
        learnt = targets != IGNORED
        inputs = {"input_ids": tokens}
        if (sources := batch.sources.to(tokens.device)).numel():
            inputs = {"input_ids": sources.clamp_min(0), "attention_mask": sources >= 0, "decoder_input_ids": tokens}
        hidden = self.body(**inputs, use_cache=False).last_hidden_state[learnt]  # (learnt tokens, width)
        wanted = targets[learnt] if self.vocabulary is None else torch.searchsorted(self.vocabulary, targets[learnt])
        return torch.nn.functional.cross_entropy((hidden @ self.weight.T).float(), wanted, reduction="none")
