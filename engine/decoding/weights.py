"""A model's weights and tokenizer, ready to train or to decode."""

from pathlib import Path
from typing import Any, Literal

import peft
import safetensors
import torch
import transformers
from transformers.activations import NewGELUActivation

from kg_loader.errors import InputError

from . import int8
from .hub import fetch_base

Kind = Literal["causal", "sequence-to-sequence", "bidirectional"]
CLASSES = {
    "causal": "AutoModelForCausalLM",
    "sequence-to-sequence": "AutoModelForSeq2SeqLM",
    "bidirectional": "AutoModel",
}


def load_base(name: str, device: torch.device, kind: Kind = "causal", **options: Any) -> tuple[Any, Any]:
    """Return the frozen model and its tokenizer, which reads a special token in a text as plain text."""
    folder = fetch_base(name)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    is_bf16 = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    try:
        # transformers would take BART's decoder alone for a causal model.
        if transformers.AutoConfig.from_pretrained(folder).is_encoder_decoder != (kind == "sequence-to-sequence"):
            raise ValueError("another kind of model")
        model: Any = getattr(transformers, CLASSES[kind]).from_pretrained(
            folder, dtype=torch.bfloat16 if is_bf16 else torch.float32, **options
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, split_special_tokens=True)
    except (OSError, ValueError) as error:
        raise InputError(f"{name} is not a {kind} language model: check the name or folder") from error
    for module in list(model.modules()):
        for key, child in module.named_children():
            if isinstance(child, NewGELUActivation):
                setattr(module, key, torch.nn.GELU(approximate="tanh"))  # the same function in one kernel
    return model.to(device).eval().requires_grad_(False), tokenizer


def load_tuned(base: str, adapter: Path | None, device: torch.device, kind: Kind = "causal") -> tuple[Any, Any]:
    """Return the model with its adapter merged in, in 8 bits where the processor gains by it, and its tokenizer."""
    model, tokenizer = load_base(base, device, kind)
    if adapter:
        try:
            if not (adapter / "adapter_model.safetensors").exists():  # peft would look for it on the hub
                raise FileNotFoundError("no weights")
            adapted = peft.PeftModel.from_pretrained(model, adapter, torch_device=device.type)
        except (OSError, ValueError, RuntimeError, safetensors.SafetensorError) as error:
            raise InputError(f"the adapter in {adapter} is damaged: copy or train it again") from error
        model = adapted.merge_and_unload()
    if int8.is_supported(device):
        int8.quantize(model.base_model)
        for weight in model.parameters():
            weight.data = weight.data.clone()  # lets go of the mapped file, with its copies of the merged layers
        tokens = torch.tensor([start_tokens(model, tokenizer) + tokenizer.encode("Once upon a time there was a cat.")])
        sample = model.base_model(tokens).last_hidden_state[0, 1:]
        model.set_output_embeddings(int8.Int8Head(model.get_output_embeddings(), sample))
    return model, tokenizer


def start_tokens(model: Any, tokenizer: Any) -> list[int]:
    """Return the tokens that a decoder reads before any text."""
    first = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    return [model.config.decoder_start_token_id, first] if model.config.is_encoder_decoder else [first]
