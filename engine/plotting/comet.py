"""Candidate pieces that a COMET-ATOMIC 2020 checkpoint writes."""

from ..data import table
from ..decoding.weights import load_base
from .pieces import Piece, phrase_of

BEAMS = 10  # pieces for each relation
LONGEST = 16  # tokens in a piece
HEAD_TOKENS = 128


def comet_prompt(event: str, relation: str) -> str:
    """Return the input that its authors document: "make a fire isBefore [GEN]"."""
    return f"{event} {table('schema')[relation]['comet']} [GEN]"


class Comet:
    """Beam search, as in its authors' example, so that it needs no seed."""

    def __init__(self, name: str, device: str) -> None:
        self._model, self._tokenizer = load_base(name, device, "sequence-to-sequence")
        self._tokenizer.split_special_tokens = False  # a checkpoint may have the relations as tokens of their own

    def __call__(self, event: str) -> list[Piece]:
        relations = list(table("schema"))
        head = self._tokenizer.decode(self._tokenizer.encode(event, add_special_tokens=False)[:HEAD_TOKENS])
        inputs = self._tokenizer([comet_prompt(head, each) for each in relations], padding=True, return_tensors="pt")
        written = self._model.generate(
            **inputs.to(self._model.device),
            do_sample=False,
            num_beams=BEAMS,
            num_return_sequences=BEAMS,
            min_length=0,
            max_new_tokens=LONGEST,
        )
        texts = map(phrase_of, self._tokenizer.batch_decode(written, skip_special_tokens=True))
        return [Piece(text, relations[row // BEAMS], None) for row, text in enumerate(texts) if text != "none"]
