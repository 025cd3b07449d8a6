import pytest
import torch

from talegraph.realizing import int8
from talegraph.realizing.gpt2 import GPT2
from talegraph.realizing.rows import Rows
from talegraph.realizing.weights import load_base, load_realizer

CPU = torch.device("cpu")
TEXT = "Plan: Tom bake cake\n1 cake, oven: Tom wanted to bake a cake.\n2 oven: He turned on the oven.\n"


@torch.inference_mode()
def test_forked_and_padded_rows_give_what_a_plain_pass_gives():
    model, tokenizer = load_base("distilbert/distilgpt2", CPU)
    tokens = tokenizer.encode(TEXT * 2)
    rows = Rows(model)
    rows.feed([tokens[:5]])
    rows = rows.fork([0, 0, 0])
    rows.feed([tokens[5:6], tokens[5:9], [7, 7]])
    rows.feed([tokens[6:8], [], [7]])
    scores = rows.fork([1, 0]).feed([tokens[9:50], tokens[8:9]])  # more than the spare room
    expected = model(torch.tensor([tokens])).logits[0].log_softmax(-1)
    torch.testing.assert_close(scores, expected[[49, 8]], atol=1e-3, rtol=0)


@pytest.mark.skipif(not int8.is_supported(CPU), reason="this processor has no int8 kernels")
def test_int8_stays_close_to_full_precision(teller, monkeypatch):
    quantized = teller._load_model().model
    monkeypatch.setattr(int8, "is_supported", lambda device: False)
    exact, tokenizer = load_realizer(GPT2, CPU)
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
