"""Other engines. Each loader returns a function from prompts, drafts of each and a length to the drafts' tokens."""

import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from talegraph.decoding.device import cpu_threads
from talegraph.decoding.sampling import TEMPERATURE, TOP_K

from .peer_weights import CTRANSLATE2, GGUF, MERGED

Tokens = list[list[int]]
Engine = Callable[[Tokens, int, int], Tokens]


def transformers(folder: Path, dtype: str, device: str = "cpu") -> Engine:
    import torch
    from transformers import AutoModelForCausalLM

    model = AutoModelForCausalLM.from_pretrained(folder / MERGED, dtype=dtype).to(device)

    def write(prompts: Tokens, drafts: int, length: int) -> Tokens:
        longest = max(map(len, prompts))
        padded = torch.tensor([[-1] * (longest - len(prompt)) + prompt for prompt in prompts], device=device)
        options = {"do_sample": True, "temperature": TEMPERATURE, "top_k": TOP_K, "num_return_sequences": drafts}
        lengths = {"min_new_tokens": length, "max_new_tokens": length, "pad_token_id": 0}
        return model.generate(padded.clamp_min(0), attention_mask=padded >= 0, **options, **lengths)[
            :, longest:
        ].tolist()

    return write


def ctranslate2(folder: Path, mkl: bool, replicas: int) -> Engine:
    os.environ.update(CT2_USE_MKL=str(int(mkl)), CT2_USE_EXPERIMENTAL_PACKED_GEMM=str(int(mkl)))
    from ctranslate2 import Generator

    threads = {"inter_threads": replicas, "intra_threads": max(cpu_threads() // replicas, 1)}
    generator = Generator(str(folder / CTRANSLATE2), compute_type="int8", **threads)
    words = json.loads((folder / CTRANSLATE2 / "vocabulary.json").read_bytes())

    def write(prompts: Tokens, drafts: int, length: int) -> Tokens:
        share = min(replicas, drafts) if len(prompts) == 1 else 1  # so that every replica has work
        results = generator.generate_batch(
            [[words[token] for token in prompt] for prompt in prompts] * share,
            max_batch_size=-(-len(prompts) * share // replicas),
            num_hypotheses=drafts // share,
            min_length=length,
            max_length=length,
            sampling_topk=TOP_K,
            sampling_temperature=TEMPERATURE,
            include_prompt_in_result=False,
        )
        return [tokens for result in results for tokens in result.sequences_ids]

    return write


def llama_cpp(folder: Path, flash: bool) -> Engine:
    """Through its C interface, which decodes many drafts at once and reads a prompt once for all of its drafts."""
    import llama_cpp as api
    from llama_cpp._logger import set_verbose

    set_verbose(False)
    api.llama_backend_init()
    model = api.llama_model_load_from_file(bytes(folder / GGUF), api.llama_model_default_params())
    contexts = {}

    def write(prompts: Tokens, drafts: int, length: int) -> Tokens:
        rows = len(prompts) * drafts
        if rows not in contexts:
            options = api.llama_context_default_params()
            options.n_ctx, options.n_seq_max, options.kv_unified = 256 * rows, rows, True
            options.n_threads = options.n_threads_batch = cpu_threads()
            options.flash_attn_type = int(flash)
            contexts[rows] = api.llama_init_from_model(model, options)
        context, batch = contexts[rows], api.llama_batch_init(2048, 0, 1)
        api.llama_memory_clear(memory := api.llama_get_memory(context), False)
        sampler = api.llama_sampler_chain_init(api.llama_sampler_chain_default_params())
        for stage in (api.llama_sampler_init_top_k(TOP_K), api.llama_sampler_init_temp(TEMPERATURE)):
            api.llama_sampler_chain_add(sampler, stage)
        api.llama_sampler_chain_add(sampler, api.llama_sampler_init_dist(0))

        def read(items: list[tuple[int, int, int, bool]]) -> None:
            batch.n_tokens = len(items)
            for at, item in enumerate(items):
                batch.token[at], batch.pos[at], batch.seq_id[at][0], batch.logits[at] = item
                batch.n_seq_id[at] = 1
            if api.llama_decode(context, batch):
                raise RuntimeError("llama.cpp could not decode")

        written = []
        for first, prompt in zip(range(0, rows, drafts), prompts, strict=True):
            read([(token, at, first, at + 1 == len(prompt)) for at, token in enumerate(prompt)])
            written += [[api.llama_sampler_sample(sampler, context, -1)] for _ in range(drafts)]
            for row in range(first + 1, first + drafts):
                api.llama_memory_seq_cp(memory, first, row, -1, -1)
        for step in range(length - 1):
            read([(own[-1], len(prompts[row // drafts]) + step, row, True) for row, own in enumerate(written)])
            for row, own in enumerate(written):
                own.append(api.llama_sampler_sample(sampler, context, row))
        return written

    return write


# Each peer counts at the best of its settings.
PEERS: dict[str, list[partial[Engine]]] = {
    "transformers fp32": [partial(transformers, dtype="float32")],
    "transformers bf16": [partial(transformers, dtype="bfloat16")],
    "CTranslate2 int8": [partial(ctranslate2, mkl=mkl, replicas=n) for mkl, n in [(False, 1), (False, 2), (True, 1)]],
    "llama.cpp Q8_0": [partial(llama_cpp, flash=flash) for flash in (True, False)],
}
