"""A model's weights and tokenizer, ready to train or to decode."""

import json
from pathlib import Path
from typing import Any, Literal

import safetensors.torch
import torch
import transformers
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D

from kg_loader.errors import InputError

from . import int8
from .decoder import Traits
from .hub import fetch_base

Kind = Literal["causal", "sequence-to-sequence", "bidirectional"]
CLASSES = {
    "causal": "AutoModelForCausalLM",
    "sequence-to-sequence": "AutoModelForSeq2SeqLM",
    "bidirectional": "AutoModel",
}
MOST_POSITIONS = 2048  # a story needs no more
# Some chat templates tell the date, yet a seed must give the same story every day.
ONE_DATE = "{%- macro strftime_now(form) %}01 July 2025{% endmacro -%}"


def load_base(name: str, device: str, kind: Kind = "causal", **options: Any) -> tuple[Any, Any]:
    """Return the frozen model and its tokenizer, which reads a special token in a text as plain text."""
    folder = fetch_base(name)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    is_bf16 = device == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    try:
        # transformers would take BART's decoder alone for a causal model.
        if transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False).is_encoder_decoder != (
            kind == "sequence-to-sequence"
        ):
            raise ValueError("another kind of model")
        model: Any = getattr(transformers, CLASSES[kind]).from_pretrained(
            folder, trust_remote_code=False, **{"dtype": torch.bfloat16 if is_bf16 else torch.float32, **options}
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            folder, split_special_tokens=True, trust_remote_code=False
        )
        if not tokenizer.is_fast:
            raise ValueError("a tokenizer of its own")
    except ImportError as error:
        raise InputError(f"{name} needs a library that is not installed: give its unquantised weights") from error
    except (OSError, ValueError, safetensors.SafetensorError) as error:
        raise InputError(
            f"{name} is not a {kind} language model that runs without code of its own: check the name or folder"
        ) from error
    for module in list(model.modules()):
        for key, child in module.named_children():
            if isinstance(child, NewGELUActivation):
                setattr(module, key, torch.nn.GELU(approximate="tanh"))  # the same function in one kernel
    return model.to(device).eval().requires_grad_(False), tokenizer


def load_tuned(base: str, adapter: Path | None, device: str, kind: Kind = "causal", **options: Any) -> tuple[Any, Any]:
    """Return the model with its adapter merged in, and its tokenizer."""
    model, tokenizer = load_base(base, device, kind, **options)
    if adapter:
        try:
            _merge(model, adapter)
        except (OSError, ValueError, RuntimeError, LookupError, AttributeError, safetensors.SafetensorError) as error:
            raise InputError(f"the adapter in {adapter} is damaged: copy or train it again") from error
    return model, tokenizer


def _merge(model: Any, adapter: Path) -> None:
    """Add the plain LoRA that `train` saves to the weights, so that only training needs peft."""
    config = json.loads((adapter / "adapter_config.json").read_bytes())
    weights = safetensors.torch.load_file(adapter / "adapter_model.safetensors", str(model.device))
    for name in {key.removesuffix(".weight").rpartition(".lora_")[0] for key in weights} or [""]:
        layer = model.get_submodule(name.removeprefix("base_model.model."))
        down, up = (weights[f"{name}.lora_{part}.weight"].float() for part in "AB")
        change = up @ down * (config["lora_alpha"] / config["r"])
        layer.weight.data += (change.T if isinstance(layer, Conv1D) else change).to(layer.weight.dtype)


def shrink(model: Any, tokenizer: Any) -> None:
    """Put the model into 8 bits, where the processor gains by it."""
    if int8.is_supported(model.device):
        int8.quantize(model.base_model)
        for weight in model.parameters():
            weight.data = weight.data.clone()  # lets go of the mapped file, with its copies of the merged layers
        if getattr(model.config, "final_logit_softcapping", None):  # which `Int8Head` would upset
            return
        tokens = torch.tensor([start_tokens(model, tokenizer) + tokenizer.encode("Once upon a time there was a cat.")])
        sample = model.base_model(tokens).last_hidden_state[0, 1:]
        model.set_output_embeddings(int8.Int8Head(model.get_output_embeddings(), sample))


def start_tokens(model: Any, tokenizer: Any) -> list[int]:
    """Return the tokens that a decoder reads before any text."""
    first = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    return [model.config.decoder_start_token_id, first] if model.config.is_encoder_decoder else [first]


def traits_of(model: Any, tokenizer: Any) -> Traits:
    """Return what the loop needs to know of the model."""
    config, chat = model.config.get_text_config(), []
    if tokenizer.chat_template:
        turns = [{"role": role, "content": "MESSAGE"} for role in ("user", "assistant", "user")]
        settings = {"add_generation_prompt": True, "tokenize": False, "enable_thinking": False}
        template = ONE_DATE + tokenizer.get_chat_template()
        first, later = (
            tokenizer.apply_chat_template(turns[:count], chat_template=template, **settings).split("MESSAGE")
            for count in (1, 3)
        )
        options = {"add_special_tokens": False, "split_special_tokens": False}
        chat = [tokenizer.encode(part, **options) for part in (*first, *later[2:3])]
    stops = model.generation_config.eos_token_id or tokenizer.eos_token_id
    shared = (heads := getattr(config, "num_attention_heads", 1)) // (
        getattr(config, "num_key_value_heads", 0) or heads
    )
    return Traits(
        size=config.vocab_size,
        positions=min(getattr(config, "max_position_embeddings", MOST_POSITIONS), MOST_POSITIONS),
        start=start_tokens(model, tokenizer),
        chat=chat,
        stops=[stops] if isinstance(stops, int) else list(stops or ()),
        token_bytes=2
        * config.num_hidden_layers
        * config.hidden_size
        // shared
        * (2 if model.device.type == "cuda" else 4),
    )
