"""What decides stories beside their requests and seeds, so that a long run carries on only under the same."""

import hashlib
from pathlib import Path
from typing import Any

from kg_loader.curation.entry import in_force

from .data import PLOTTER
from .decoding.hub import fingerprint
from .pipeline import Pipeline
from .realizing.models import SHIPPED
from .words.policy import own_words


def story_settings(pipeline: Pipeline) -> dict[str, Any]:
    """Return the user's choices and data, as JSON values. What comes with Talegraph counts by its name alone."""
    realizer, desk = pipeline.realizer, pipeline.desk
    own = [Path(folder) for folder in (realizer.adapter, realizer.base) if folder and Path(folder).is_dir()]
    sources = {name: digest[:16] for name, digest in sorted(desk.view().store.digests.items()) if name != "stories"}
    return {
        "model": realizer.name if realizer in SHIPPED.values() or not own else " ".join(map(fingerprint, own)),
        "number of drafts": pipeline.drafts,
        "number of sentences": pipeline.sentences,
        "plotter": None if pipeline.plotter == PLOTTER else fingerprint(pipeline.plotter),
        "COMET": pipeline.comet,
        "block list": _digest((pipeline.allow_explicit, own_words(desk.library.home))),
        "graph": sources,
        "curation": _digest([entry.id for entry in in_force(desk.entries())]),
    }


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
