import json
import random

import pytest
import torch

from talegraph import InputError, Storyteller
from talegraph.corpus.story import WrittenStory
from talegraph.extraction.parser import parse
from talegraph.plotting.embedding import Embedder
from talegraph.plotting.schema import Schemas
from talegraph.realizing.gpt2 import GPT2
from talegraph.training import loop
from talegraph.training.examples import make_example
from talegraph.training.plots import make_plot_example
from talegraph.training.run import train
from talegraph.training.settings import Settings
from talegraph.words.blocklist import Blocklist
from talegraph.words.mentions import mentions

from .conftest import run, write_small_bart
from .dumps import STORIES, write_stories

SMALL = "distilbert/distilgpt2"
SETTINGS = Settings(SMALL, epochs=2, batch_size=2, rank=4)


def test_examples_cover_every_kind_of_brief_and_teach_only_the_story(parser):
    title, *sentences = STORIES[0]
    parsed = next(parse(parser, [sentences]))
    examples = [
        make_example(WrittenStory(title, tuple(sentences)), parsed, GPT2.prompt, random.Random(seed))
        for seed in range(60)
    ]
    openings = {example.parts[0][0] for example in examples}
    complete = ["Nora build kite", "Nora carry kite", "wind be strong", "kite fly", "Nora smile"]
    plans = [opening.removeprefix("Plan: ").strip().split("; ") for opening in openings if opening.startswith("Plan")]
    assert complete in plans
    assert len(plans) > 5
    assert all(plan == [triple for triple in complete if triple in plan] for plan in plans)
    assert {"Story\n", "Plot: carry it; be strong; fly high; smile\n"} <= openings
    for example in examples:
        given = example.parts[0][0].startswith("Plot")
        assert [text.strip() for text, learnt in example.parts if learnt] == [*sentences[given:], title]


@pytest.mark.parametrize(
    "device", ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]
)
def test_an_adapter_trained_on_the_command_line_learns_and_tells_stories(parser, tmp_path, device):
    path = write_stories(tmp_path / "mine.jsonl")
    options = ["--base", SMALL, "--dev", path, "--batch-size", 2, "--device", device, "--json"]
    untrained = train([path], tmp_path / "none", Settings(SMALL, limit=1, learning_rate=1e-9), path)
    result = run("train", path, "-o", tmp_path / "mine", "--epochs", 15, "--learning-rate", 0.003, *options)
    assert json.loads(result.stdout)["dev_perplexity"] < untrained["dev_perplexity"] / 5
    with Storyteller(model=tmp_path / "mine", device=device) as teller:
        story = teller.tell("kite soup", seed=1)
    assert (story.model, len(story.sentences)) == ("mine", 5)
    assert mentions(story.text, "kite")
    assert mentions(story.text, "soup")


def test_an_interrupted_run_resumes_to_the_same_weights(parser, tmp_path, monkeypatch, capsys):
    path = write_stories(tmp_path / "mine.jsonl")
    train([path], tmp_path / "whole", SETTINGS, device="cpu")
    steps = iter([1.0, 1.0])

    def clip(*arguments, real=torch.nn.utils.clip_grad_norm_):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        real(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(loop, "SAVE_SECONDS", 0)
        patch.setattr(torch.nn.utils, "clip_grad_norm_", clip)
        with pytest.raises(KeyboardInterrupt):
            train([path], tmp_path / "broken", SETTINGS, device="cpu")
    with pytest.raises(InputError, match="other stories or settings"):
        train([path], tmp_path / "broken", Settings(SMALL, rank=8))
    train([path], tmp_path / "broken", SETTINGS, device="cpu")
    assert "Resuming at step 2 of 4" in capsys.readouterr().err
    whole, resumed = ((tmp_path / name / "adapter_model.safetensors").read_bytes() for name in ("whole", "broken"))
    assert whole == resumed


def test_a_folder_with_other_files_is_never_written_over(tmp_path):
    path = write_stories(tmp_path / "mine.jsonl")
    with pytest.raises(InputError, match="holds other files"):
        train([path], tmp_path, SETTINGS)
    assert list(tmp_path.iterdir()) == [path]


def test_a_wrong_base_model_does_not_claim_the_folder(tmp_path):
    path = write_stories(tmp_path / "mine.jsonl")
    with pytest.raises(InputError, match="not a causal language model"):
        train([path], tmp_path / "out", Settings(str(tmp_path)))
    assert not list((tmp_path / "out").glob("*.json"))


def test_a_storys_own_edges_are_not_in_the_schema_that_it_is_learnt_from(parser, parsing_home, tmp_path):
    own = ("", "Ivy bought a zither.", "Ivy polished the xylophone.", "She smiled.", "She slept.", "She woke.")
    other = ("", "Leo bought a zither.", "Leo hired a juggler.", "He ate.", "He ran.", "He sat.")
    with Storyteller() as teller:
        teller.load("stories", write_stories(tmp_path / "a.jsonl", [own, other]))
        schemas = Schemas(teller._desk.view(), Embedder(), parsing_home)
        assert "polish xylophone" in [piece.text for piece in schemas.acquire("buy a zither", Blocklist())]
        story, parsed = WrittenStory("", own[1:]), next(parse(parser, [own[1:]]))
        example = make_plot_example(story, parsed, schemas, random.Random(0), whole=True)
    assert "hire juggler" in example.source
    assert "xylophone" not in example.source
    assert example.parts == [(" polish the xylophone; smile; sleep; wake;", True)]


def test_a_plotter_of_any_size_learns_from_writing_prompts_and_continues_stories(teller, tmp_path):
    lines = (" <newline> ".join(each.replace(".", " .") for each in story[1:]) for story in STORIES)
    (tmp_path / "train.wp_target").write_text("".join(f"{line} It was over .\n" for line in lines))
    (tmp_path / "train.wp_source").write_text("[ WP ] A day .\n" * len(STORIES))
    path, base = tmp_path / "train.wp_source", str(write_small_bart(tmp_path / "bart"))
    untrained = train([path], tmp_path / "none", Settings(base, plotter=True, limit=1, learning_rate=1e-9), path)
    settings = Settings(base, plotter=True, epochs=30, batch_size=4, learning_rate=0.003)
    assert train([path], tmp_path / "mine", settings, path)["dev_perplexity"] < untrained["dev_perplexity"] / 20
    with Storyteller(plotter=tmp_path / "mine") as own:
        own.pipeline.writer = teller.pipeline.writer
        assert len(set(own.continue_story("Nora built a kite.", seed=1).plot)) == 4
    with pytest.raises(InputError, match="give it as --plotter"):
        Storyteller(model=tmp_path / "mine")
    with pytest.raises(InputError, match="not a causal language model"):
        train([path], tmp_path / "wrong", Settings(base))
