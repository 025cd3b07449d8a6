"""A realizer's weights, with its adapter merged in, as each peer stores them."""

from pathlib import Path
from typing import Any

from talegraph.decoding.hub import fetch_base
from talegraph.realizing.realizer import Realizer

MERGED, CTRANSLATE2, GGUF = "merged", "ctranslate2", "q8_0.gguf"


def convert(realizer: Realizer, folder: Path) -> None:
    """Write them into a folder, unless they are there."""
    if (folder / GGUF).exists():
        return
    import ctranslate2

    from talegraph.decoding.weights import load_tuned

    folder.mkdir(parents=True, exist_ok=True)
    model, tokenizer = load_tuned(realizer.base, realizer.adapter, "cpu", dtype="auto")
    if realizer.adapter:
        model.save_pretrained(folder / MERGED)
        tokenizer.save_pretrained(folder / MERGED)
    elif not (folder / MERGED).exists():
        (folder / MERGED).symlink_to(fetch_base(realizer.base))
    converter = ctranslate2.converters.TransformersConverter(str(folder / MERGED))
    converter.convert(str(folder / CTRANSLATE2), quantization="int8", force=True)
    _write_gguf(model, folder / "unfinished.gguf")
    (folder / "unfinished.gguf").rename(folder / GGUF)


def _write_gguf(model: Any, path: Path) -> None:
    """It has no tokenizer, since the benchmark gives token ids."""
    import gguf

    config, is_gpt2 = model.config, model.config.model_type == "gpt2"
    heads, width = config.num_attention_heads, config.hidden_size
    writer = gguf.GGUFWriter(path, config.model_type)
    writer.add_tokenizer_model("none")
    writer.add_vocab_size(config.vocab_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(4 * width if is_gpt2 else config.intermediate_size)
    writer.add_head_count(heads)
    if is_gpt2:
        writer.add_layer_norm_eps(config.layer_norm_epsilon)
    else:
        writer.add_head_count_kv(config.num_key_value_heads)
        writer.add_layer_norm_rms_eps(config.rms_norm_eps)
        writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    names = gguf.get_tensor_name_map(
        gguf.MODEL_ARCH.GPT2 if is_gpt2 else gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers
    )
    for name, weight in model.named_parameters():
        values = weight.float().numpy()
        if ".c_" in name:
            values = values.T.copy()
        if name.endswith(("q_proj.weight", "k_proj.weight")):  # llama.cpp rotates neighbours, and transformers halves
            values = values.reshape(-1, 2, width // heads // 2, width).swapaxes(1, 2).reshape(-1, width)
        kind = gguf.GGMLQuantizationType["Q8_0" if values.ndim == 2 and "wpe" not in name else "F32"]
        writer.add_tensor(names.get_name(name, (".weight", ".bias")), gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
