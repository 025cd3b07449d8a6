"""The memory of one `batch` as it passes 1,000 and 10,000 rows: python -m benchmarks.batch_memory rocstories-dev.csv.gz

A real realizer would take hours, so this trains a toy of the same architecture. All else is the product.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import tokenizers
import torch
import transformers

from kg_loader.tally import Tally
from talegraph.corpus.files import read_stories

from .commands import TALEGRAPH

MARKS = (1_000, 2_500, 5_000, 7_500, 10_000)


def train_toy(texts: list[str], folder: Path) -> None:
    """Write a GPT-2 of one small layer, which knows just enough to end a sentence."""
    backend = tokenizers.ByteLevelBPETokenizer()
    backend.train_from_iterator(texts, 1500, special_tokens=["<|end|>"], show_progress=False)
    tokenizer = transformers.TokenizersBackend(tokenizer_object=backend._tokenizer, eos_token="<|end|>")
    tokens = torch.tensor(tokenizer.encode(" ".join(texts)))
    config = transformers.GPT2Config(vocab_size=1500, n_embd=32, n_layer=1, n_head=1, bos_token_id=0, eos_token_id=0)
    model = transformers.GPT2LMHeadModel(config)
    model.transformer.wpe.weight.requires_grad_(False).zero_()
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for batch in tokens[: len(tokens) // 512 * 512].view(-1, 16, 32):
        model(batch, labels=batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    for part in (model, tokenizer):
        part.save_pretrained(folder)


if __name__ == "__main__":
    texts = [" ".join(story.sentences) for story in read_stories([Path(sys.argv[1])], Tally())]
    words, rng = [word for text in texts for word in text.split() if word.isalpha() and len(word) > 4], random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        source, output, toy = (Path(scratch, name) for name in ("in.txt", "out.jsonl", "toy"))
        train_toy(texts, toy)
        subprocess.run([TALEGRAPH, "tell", "cat", "--model", toy], capture_output=True, check=False)  # compiles it
        source.write_text("".join(f"{rng.choice(words)}\n" for _ in range(MARKS[-1] + 100)))
        output.touch()
        command = [TALEGRAPH, "batch", source, "-o", output, "--model", toy, "--drafts", "2"]
        with psutil.Popen(command, stdout=sys.stderr) as batch:
            sizes = {}
            for mark in MARKS:
                while output.read_bytes().count(b"\n") < mark and batch.poll() is None:
                    time.sleep(1)
                sizes[mark] = round(batch.memory_info().rss / 1e6)
    print(json.dumps({"MB at row": sizes}))
