"""Realizers other than GPT-2, and the compiled copies of models."""

import json
import os
import subprocess
import sys

import huggingface_hub.constants
import numpy as np
import peft
import pytest
import tokenizers
import torch
import transformers

from talegraph import InputError, Storyteller
from talegraph.compiling import cache
from talegraph.data import PLOTTER
from talegraph.decoding.jobs import run_job, run_jobs
from talegraph.decoding.loading import load_decoder
from talegraph.decoding.tree import Tree
from talegraph.decoding.vocabulary import Vocabulary
from talegraph.decoding.weights import load_tuned
from talegraph.realizing.brief import Brief
from talegraph.realizing.gpt2 import GPT2
from talegraph.words.sentences import is_ended, split_sentences

from .conftest import run
from .test_continuing import assert_whole as assert_continued
from .test_decoding import TEXT, branch_and_prune
from .test_stories import assert_whole

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def small(shared_home):
    with Storyteller(shared_home, model=SMALL) as teller:
        yield teller


def write_tiny(folder, architecture, seed=0, **options):
    """A model with random weights, and a tokenizer that marks spaces as SentencePiece does."""
    backend = tokenizers.SentencePieceBPETokenizer()
    backend.train_from_iterator([TEXT, "Tom wanted to ask his sister, so she did §"], special_tokens=["<unk>", "</s>"])
    tokenizer = transformers.TokenizersBackend(tokenizer_object=backend._tokenizer, eos_token="</s>")
    shape = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4, "initializer_range": 0.15}
    config = transformers.AutoConfig.for_model(architecture, vocab_size=200, pad_token_id=0, **shape, **options)
    torch.manual_seed(seed)
    model = transformers.AutoModelForCausalLM.from_config(config)
    for name, weight in model.named_parameters():
        weight.data += 0.2 * torch.randn_like(weight) * name.endswith("bias")
    for part in (model, tokenizer):
        part.save_pretrained(folder)
    return str(folder)


def divergence(expected, found):
    return (np.exp(expected) * (expected - found)).sum(-1).mean()


GROUPED = {"num_key_value_heads": 2, "intermediate_size": 96}


@pytest.mark.parametrize(
    ("architecture", "options", "kind"),
    [
        ("gpt2", {}, "Compiled"),
        ("llama", GROUPED | {"attention_bias": True, "mlp_bias": True, "head_dim": 32}, "Compiled"),
        ("mistral", GROUPED, "Compiled"),
        ("qwen2", GROUPED, "Compiled"),
        (
            "granite",
            GROUPED
            | {
                "embedding_multiplier": 2,
                "residual_multiplier": 0.5,
                "attention_multiplier": 0.2,
                "logits_scaling": 1.25,
            },
            "Compiled",
        ),
        ("smollm3", GROUPED | {"no_rope_layer_interval": 2, "bos_token_id": 1, "eos_token_id": 1}, "Compiled"),
        ("qwen3", GROUPED, "Eager"),
        ("gpt_neox", {"intermediate_size": 96}, "Eager"),
        ("gpt_neo", {"attention_types": [[["global", "local"], 1]]}, "Plain"),
        ("bloom", {}, "Plain"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_any_architecture_gives_what_transformers_gives(architecture, options, kind, home, tmp_path):
    folder, tokens = write_tiny(tmp_path / "model", architecture, **options), list(range(1, 20))
    expected = load_tuned(folder, None, "cpu")[0](torch.tensor([tokens])).logits[0, [-1, 8]].log_softmax(-1).numpy()
    decoder = load_decoder(folder, None, "cpu", home)
    assert type(decoder).__name__ == f"{kind}Decoder"
    assert divergence(expected, run_job(branch_and_prune(Tree(decoder.read), tokens))) < 0.01
    assert divergence(expected, expected[::-1]) > 0.2


def test_a_tokenizer_that_adds_spaces_still_joins_texts_rightly(home, tmp_path):
    vocabulary = Vocabulary(load_decoder(write_tiny(tmp_path / "model", "llama", **GROUPED), None, "cpu", home))
    tokens = [token for text in (" Tom", " wanted to", "\n", "bake", ".") for token in vocabulary.encode(text)]
    assert vocabulary.decode(tokens) == "".join(vocabulary.texts[token] for token in tokens) == " Tom wanted to\nbake."


def test_a_compiled_model_is_kept_until_its_weights_change_or_it_is_damaged(home, tmp_path, capsys, monkeypatch):
    def load():
        decoder = load_decoder(str(tmp_path / "model"), None, "cpu", home)
        return run_job(Tree(decoder.read).feed([()], [[1, 2, 3]]))[1].tolist(), "Preparing" in capsys.readouterr().err

    monkeypatch.setattr(cache, "KEPT", 2)
    write_tiny(tmp_path / "model", "gpt2")
    first, _ = load()
    assert load() == (first, False)
    next(home.glob("compiled/*/0.onnx")).write_text("damaged")
    assert load() == (first, True)
    for seed in (1, 2):
        write_tiny(tmp_path / "model", "gpt2", seed)
        assert load()[0] != first
    assert len(list(home.glob("compiled/*/0.onnx"))) == 2


def test_int8_stays_close_to_full_precision(teller, small):
    for writer, base, adapter in [
        (teller.pipeline.writer, GPT2.base, GPT2.adapter),
        (small.pipeline.writer, SMALL, None),
    ]:
        tokens = writer.decoder.traits.start + writer.vocabulary.encode(TEXT)
        expected = load_tuned(base, adapter, "cpu")[0](torch.tensor([tokens])).logits[0].log_softmax(-1).numpy()
        _, found = run_job(Tree(writer.decoder.read).feed([()], [tokens], after_each=True))
        assert divergence(expected[1:], found[1:]) < 0.025


def test_a_chat_model_keeps_the_guarantees_alone_and_beside_others(small):
    sets = [["love", "cat", "beer", "nap"], ["Mr. Smith", "3.5", "qwzxv"], ["ice cream", "New York", "café", "Tina"]]
    stories = list(small.tell_many(sets, seed=1))
    for story, keywords in zip(stories, sets, strict=True):
        assert_whole(story, keywords)
        assert split_sentences(story.text) == list(story.sentences)
    assert (stories[1], stories[1].model) == (small.tell(sets[1], seed=stories[1].seed), SMALL)


def test_the_stored_start_of_the_prompt_changes_no_score(small):
    small.pipeline.load_models(plots=False)
    writer, brief = Storyteller(model=SMALL).pipeline.writer, Brief(("cat", "nap"))
    tree, stem, unread = writer.begin(brief)
    _, whole = run_job(Tree(writer.decoder.read).feed([()], [writer.opening(brief)]))
    assert len(stem) > 60
    assert divergence(whole, run_job(tree.feed([stem], [unread]))[1]) < 0.01


def test_a_chat_model_continues_a_story(teller, small):
    small.pipeline.plotting = teller.pipeline.plotting
    story = small.continue_story("Tom went fishing.", seed=1, events={4: "lose his hat"})
    assert_continued(story, "Tom went fishing.")
    assert "hat" in story.sentences[3]


def test_the_default_model_tells_a_story(monkeypatch):
    monkeypatch.delenv("TALEGRAPH_MODEL")
    story = json.loads(run("tell", "lantern", "cave", "--sentences", 3, "--seed", 1, "--json").stdout)
    assert (story["model"], len(split_sentences(story["text"]))) == ("smollm", 3)
    assert all(word in story["text"].lower() for word in ("lantern", "cave"))


def test_more_tokens_than_a_model_has_positions_go_through_at_once(home, tmp_path):
    decoder = load_decoder(
        write_tiny(tmp_path / "model", "llama", max_position_embeddings=32, **GROUPED), None, "cpu", home
    )
    first, *others = run_jobs(Tree(decoder.read).feed([()], [range(1, 20)]) for _ in range(5))
    assert all(np.array_equal(first[1], other[1]) for other in others)


def test_an_adapter_is_merged_as_peft_merges_it():
    for adapter, base, kind in [
        (GPT2.adapter, GPT2.base, "causal"),
        (PLOTTER, "facebook/bart-base", "sequence-to-sequence"),
    ]:
        expected = peft.PeftModel.from_pretrained(load_tuned(base, None, "cpu", kind)[0], adapter).merge_and_unload()
        pairs = zip(expected.parameters(), load_tuned(base, adapter, "cpu", kind)[0].parameters(), strict=True)
        assert all(torch.allclose(own, other, atol=1e-6) for own, other in pairs)


def test_a_folder_that_holds_no_causal_model_is_refused_once(teller, tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "bart"}')
    with pytest.raises(InputError, match="not a causal"):
        list(Storyteller(model=tmp_path).tell_many(["cat", "dog"]))


@pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU needs torch")
def test_tell_needs_no_torch_and_reports_no_usage(teller, tmp_path):
    teller.pipeline.load_models(plots=False)
    code = "import sys, talegraph; talegraph.Storyteller(drafts=1).tell('cat', seed=1); print('torch' in sys.modules)"
    env = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "CI"))}
    env |= {"XDG_CACHE_HOME": str(tmp_path), "HF_HUB_CACHE": huggingface_hub.constants.HF_HUB_CACHE}
    assert subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True).stdout == "False\n"
    assert list(tmp_path.iterdir()) == []  # ONNX Runtime would keep its device id here


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
def test_a_gpu_tells_many_stories():
    for story in Storyteller(model=SMALL, device="cuda").tell_many([["cat", "nap"]] * 20, seed=1):
        assert_whole(story, ["cat", "nap"])


@pytest.mark.parametrize(
    ("text", "ended"),
    [
        ("Tom left.", True),
        ("Was it gone?", True),
        ('She said, "Go home."', True),
        ('She said, "Go home.', False),
        ('"Go home!"', False),
        ("He met Mr.", False),
        ("It cost 3.", False),
    ],
)
def test_prose_ends_only_where_a_sentence_surely_does(text, ended):
    assert is_ended(text) == ended
