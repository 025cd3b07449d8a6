import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from talegraph import InputError
from talegraph.decoding import int8, tree
from talegraph.decoding.eager import BartDecoder, EagerDecoder
from talegraph.decoding.jobs import run_job, run_jobs
from talegraph.decoding.sampling import likeliest
from talegraph.decoding.weights import load_base

CPU = "cpu"
TEXT = "Plan: Tom bake cake\n1 cake, oven: Tom wanted to bake a cake.\n2 oven: He turned on the oven.\n"


def branch_and_prune(tree, tokens):
    """Return the scores after all the tokens and after nine, by way of other branches."""
    (stem,), _ = yield from tree.feed([()], [tokens[:5]])
    branches, _ = yield from tree.feed([stem] * 3, [[7, 7], tokens[5:9], tokens[5:6]])
    (short, _), _ = yield from tree.feed([branches[2], branches[0]], [tokens[6:8], [7]])
    return (yield from tree.feed(tree.prune([branches[1], short]), [tokens[9:], tokens[8:9]]))[1]


@pytest.mark.parametrize("base", ["distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"])
@torch.inference_mode()
def test_trees_side_by_side_give_what_a_plain_pass_gives(base, monkeypatch):
    monkeypatch.setattr(tree, "CAPACITY", 8)  # so that it grows
    model, tokenizer = load_base(base, CPU)
    texts = [tokenizer.encode(TEXT), tokenizer.encode(TEXT.upper())]
    expected = [model(torch.tensor([tokens])).logits[0, [-1, 8]].log_softmax(-1) for tokens in texts]
    decoder = EagerDecoder(model, tokenizer)
    found = list(run_jobs(branch_and_prune(tree.Tree(decoder.read), tokens) for tokens in texts))
    np.testing.assert_allclose(found, torch.stack(expected), atol=2e-3, rtol=0)


@torch.inference_mode()
def test_barts_trees_each_answer_their_own_source():
    model, tokenizer = load_base("facebook/bart-base", CPU, "sequence-to-sequence")
    sources, tokens = ["Tom baked a cake.", TEXT], tokenizer.encode(TEXT)
    passes = (
        model(**tokenizer(each, return_tensors="pt"), decoder_input_ids=torch.tensor([tokens])) for each in sources
    )
    expected = [output.logits[0, [-1, 8]].log_softmax(-1) for output in passes]
    decoder = BartDecoder(model, tokenizer)
    found = list(run_jobs(branch_and_prune(decoder.tree(source, 512), tokens) for source in sources))
    np.testing.assert_allclose(found, torch.stack(expected), atol=2e-3, rtol=0)


def test_a_job_that_fails_stops_no_other():
    def job(number):
        if number == 1:
            raise InputError("bad")
        yield from ()
        return number

    assert list(map(str, run_jobs(map(job, range(4)), at_once=2))) == ["0", "bad", "2", "3"]


@given(st.integers(0, 99), st.sampled_from([41, 1280, 1281, 50257]), st.sampled_from([0, 0.5, 0.999]))
def test_the_likeliest_tokens_are_those_of_a_full_sort(seed, size, banned):
    rng = np.random.default_rng(seed)
    scores = np.where(rng.random((3, size)) < banned, -math.inf, rng.normal(size=(3, size))).astype(np.float32)
    best, tokens = likeliest(scores)
    assert (best == -np.sort(-scores)[:, :40]).all()
    assert (np.take_along_axis(scores, tokens, 1) == best).all()
    assert all(len(set(row)) == 40 for row in tokens)


def test_a_pass_that_does_not_fit_the_gpu_is_made_in_parts():
    decoder = EagerDecoder(*load_base("distilbert/distilgpt2", CPU))
    texts = [list(range(start, start + 14)) for start in (100, 200, 300)]
    expected = [run_job(branch_and_prune(tree.Tree(decoder.read), tokens)) for tokens in texts]
    room = [9]

    def overflow(layer, given):
        if given[0].shape[1] > room[0]:
            raise torch.OutOfMemoryError

    decoder.model.transformer.h[3].register_forward_pre_hook(overflow)
    found = list(run_jobs(branch_and_prune(tree.Tree(decoder.read), tokens) for tokens in texts))
    np.testing.assert_allclose(found, expected, atol=2e-3, rtol=0)
    room[0] = 1
    with pytest.raises(MemoryError, match="fewer --drafts"):
        run_job(branch_and_prune(tree.Tree(decoder.read), texts[0]))


@pytest.mark.skipif(not int8.is_supported(torch.device(CPU)), reason="this processor has no int8 kernels")
def test_gradients_pass_through_an_int8_layer():
    generator = torch.Generator().manual_seed(0)
    weight, x, upstream = (torch.randn(shape, generator=generator) for shape in [(96, 64), (2, 5, 64), (2, 5, 96)])
    int8.Int8Linear(weight, torch.ones(96), trainable=True)(x.requires_grad_()).backward(upstream)
    assert (x.grad - upstream @ weight).norm() < 0.03 * x.grad.norm()


def test_a_special_token_in_a_training_story_is_plain_text():
    _, tokenizer = load_base("distilbert/distilgpt2", CPU)
    assert tokenizer.eos_token_id not in tokenizer.encode("The <|endoftext|> end")
