"""Our own stories for the cases, kept on the disk so that a long run can be stopped and carried on."""

import dataclasses
import hashlib
import json
import random
import time
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from tqdm import tqdm

from kg_loader.durable import replacing
from kg_loader.errors import InputError

from ..data import table
from ..decoding.jobs import run_jobs
from ..decoding.tree import Job
from ..extraction.keywords import draw_keywords
from ..pipeline import Pipeline
from ..provenance import story_settings
from ..story import Story
from .baseline import CHAT, plain_story
from .cases import Case

FORMAT = 1  # of a system's file, and of scores.json
SAVE_SECONDS = 20

Written = dict[str, dict[str, Any]]  # by case, a story as JSON or an error


class Systems:
    """Each system's stories go to one JSONL file in `folder`, each with its case and the settings' digest."""

    def __init__(self, pipeline: Pipeline, seed: int, folder: Path) -> None:
        self._pipeline, self._seed, self._folder = pipeline, seed, folder
        self._chat = dataclasses.replace(pipeline, realizer=CHAT, drafts=CHAT.drafts)
        self.settings = {"version": metadata.version("talegraph"), "seed": seed, **story_settings(pipeline)}
        self._digest = hashlib.sha256(json.dumps(self.settings).encode()).hexdigest()[:16]

    def earlier(self, name: str) -> Written:
        """Return what an earlier run under the same settings wrote, and refuse any other file."""
        if not (path := self._folder / f"{name}.jsonl").exists():
            return {}
        try:
            rows = [json.loads(line) for line in path.read_bytes().splitlines()]
            if all((row["format"], row["settings"]) == (FORMAT, self._digest) for row in rows):
                return {row["case"]: row for row in rows}
        except (ValueError, KeyError, TypeError):
            pass
        raise InputError(f"{path} was written with other settings, models or sources: use a new folder, or --overwrite")

    def complete(self, name: str, cases: Sequence[Case], written: Written) -> None:
        """Add the cases that have no story yet."""
        due = [case for case in cases if "sentences" not in written.get(case.id, ())]
        if not due:
            return
        system = table("systems")[name]
        pipeline = self._chat if "baseline" in system else self._pipeline
        pipeline.load_models(plots="strategy" in system)  # their faults are no one story's
        results, saved = run_jobs((self._job(system, case) for case in due), pipeline.at_once()), time.monotonic()
        try:
            for case, result in zip(tqdm(due, name, unit="story", smoothing=0), results, strict=True):
                outcome = {"error": str(result)} if isinstance(result, Exception) else result.to_dict()
                written[case.id] = {"format": FORMAT, "settings": self._digest, "case": case.id, **outcome}
                if time.monotonic() - saved > SAVE_SECONDS:
                    saved = self._save(name, written)
        finally:
            if written:  # or a failure would empty the file that --overwrite was to replace
                self._save(name, written)

    def _job(self, system: dict[str, Any], case: Case) -> Job[Story]:
        pipeline, sentences, rng = self._pipeline, case.original.sentences, random.Random(f"{self._seed} {case.id}")
        seed = rng.getrandbits(32)
        if "strategy" in system:
            return (yield from pipeline.continuing(sentences[0], seed, **system))
        keywords = case.original.keywords or draw_keywords(
            list(pipeline.plotting.parser.pipe(sentences)), rng, names=True
        )
        if "baseline" in system:
            return (yield from plain_story(self._chat.writer, keywords, seed))
        return (yield from pipeline.telling(keywords, seed, **system))

    def _save(self, name: str, written: Written) -> float:
        with replacing(self._folder / f"{name}.jsonl") as draft, draft.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(row) + "\n" for row in written.values())
        return time.monotonic()
