"""Our decoder beside `transformers.generate`, on the same weights, prompts and number of drafts.

python -m benchmarks.peer
"""

import time

import peft
import torch

from talegraph import Storyteller
from talegraph.decoding.sampling import TEMPERATURE, TOP_K
from talegraph.decoding.weights import load_base
from talegraph.realizing.brief import Brief
from talegraph.realizing.gpt2 import GPT2
from talegraph.request import DRAFTS

SETS = [["lantern", "cave", "lose"], ["bake", "neighbor", "apology", "pie"], ["train", "umbrella", "late", "stranger"]]

if __name__ == "__main__":
    base, tokenizer = load_base(GPT2.base, torch.device("cpu"))
    stock = peft.PeftModel.from_pretrained(base, str(GPT2.adapter), torch_device="cpu").merge_and_unload()
    ours = theirs = 0.0
    with Storyteller(device="cpu") as teller:
        teller.tell(["start"], seed=0)
        for keywords in SETS:
            start = time.perf_counter()
            story = teller.tell(keywords, seed=1)
            ours += time.perf_counter() - start
            prompt = GPT2.prompt.opening(Brief(story.keywords, story.triples)) + GPT2.prompt.sentence_cue(0, keywords)
            tokens = torch.tensor([[tokenizer.bos_token_id, *tokenizer.encode(prompt)]])
            length = len(tokenizer.encode(story.text))  # the story alone: the peer is spared the cues and the title
            sampling = {"do_sample": True, "temperature": TEMPERATURE, "top_k": TOP_K, "num_return_sequences": DRAFTS}
            start = time.perf_counter()
            stock.generate(tokens, min_new_tokens=length, max_new_tokens=length, **sampling)
            theirs += time.perf_counter() - start
    print(f"a story: ours {ours / len(SETS):.1f} s, transformers {theirs / len(SETS):.1f} s, ratio {theirs / ours:.1f}")
