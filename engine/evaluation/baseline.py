"""The story to beat: that of a small chat model, asked plainly, with one draft and no constraint."""

from collections.abc import Sequence

import numpy as np

from ..decoding.sampling import Sampler, likeliest
from ..decoding.tree import Job
from ..realizing.brief import Brief
from ..realizing.prompted import Request
from ..realizing.realizer import Realizer
from ..realizing.writer import Writer
from ..story import Story
from ..words.sentences import is_ended, split_sentences

LONGEST = 240  # tokens


class PlainRequest(Request):
    task = ""

    def opening(self, brief: Brief) -> str:
        return f"Write a short story of five sentences that uses these words: {', '.join(brief.keywords)}."


CHAT = Realizer("chat", "HuggingFaceTB/SmolLM2-1.7B-Instruct", PlainRequest(), drafts=1, temperature=0.7)


def plain_story(writer: Writer, keywords: Sequence[str], seed: int) -> Job[Story]:
    """Return what the model answers, less a last sentence that is cut off."""
    tree, stem, unread = writer.begin(Brief(tuple(keywords)))
    sampler = Sampler(writer.vocabulary, np.random.default_rng(seed), writer.temperature)
    branches, written = [stem], list[int]()
    while len(written) < LONGEST:
        branches, scores = yield from tree.feed(branches, [written[-1:] or unread])
        (token,) = sampler.pick(*likeliest(scores)).tolist()
        if token in writer.decoder.traits.stops:
            break
        written.append(token)
    sentences = split_sentences(" ".join(writer.vocabulary.decode(written).split()))
    whole = sentences[:-1] if sentences[1:] and not is_ended(sentences[-1]) else sentences
    return Story(tuple(keywords), (), (), seed, "", tuple(whole), (), CHAT.name)
