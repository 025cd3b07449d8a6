import pytest
import torch

from talegraph import InputError
from talegraph.decoding import int8, tree
from talegraph.decoding.decoder import BartDecoder, Decoder
from talegraph.decoding.jobs import run_jobs
from talegraph.decoding.weights import load_base, load_tuned
from talegraph.realizing.gpt2 import GPT2

CPU = torch.device("cpu")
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
    decoder = Decoder(model, tokenizer)
    found = list(run_jobs(branch_and_prune(tree.Tree(decoder.read), tokens) for tokens in texts))
    torch.testing.assert_close(found, expected, atol=2e-3, rtol=0)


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
    torch.testing.assert_close(found, expected, atol=2e-3, rtol=0)


def test_a_job_that_fails_stops_no_other():
    def job(number):
        if number == 1:
            raise InputError("bad")
        yield from ()
        return number

    assert list(map(str, run_jobs(map(job, range(4)), at_once=2))) == ["0", "bad", "2", "3"]


@pytest.mark.skipif(not int8.is_supported(CPU), reason="this processor has no int8 kernels")
def test_int8_stays_close_to_full_precision(teller, monkeypatch):
    quantized = teller.pipeline.writer.decoder.model
    monkeypatch.setattr(int8, "is_supported", lambda device: False)
    exact, tokenizer = load_tuned(GPT2.base, GPT2.adapter, CPU)
    tokens = torch.tensor([[tokenizer.bos_token_id, *tokenizer.encode(TEXT)]])
    expected, found = (
        model(tokens.to(model.device)).logits[0].float().cpu().log_softmax(-1) for model in (exact, quantized)
    )
    assert (expected.exp() * (expected - found)).sum(-1).mean() < 0.05


@pytest.mark.skipif(not int8.is_supported(CPU), reason="this processor has no int8 kernels")
def test_gradients_pass_through_an_int8_layer():
    generator = torch.Generator().manual_seed(0)
    weight, x, upstream = (torch.randn(shape, generator=generator) for shape in [(96, 64), (2, 5, 64), (2, 5, 96)])
    int8.Int8Linear(weight, torch.ones(96), trainable=True)(x.requires_grad_()).backward(upstream)
    assert (x.grad - upstream @ weight).norm() < 0.03 * x.grad.norm()


def test_a_special_token_in_a_training_story_is_plain_text():
    _, tokenizer = load_base("distilbert/distilgpt2", CPU)
    assert tokenizer.eos_token_id not in tokenizer.encode("The <|endoftext|> end")
