"""The parts of Talegraph that the base install leaves out."""

from importlib.util import find_spec

from kg_loader.errors import InputError

MODULES = {"ray": ["ray"], "serve": ["fastapi", "uvicorn"], "train": ["peft"]}


def require(extra: str) -> None:
    """Refuse to go on without an extra's libraries."""
    if not all(map(find_spec, MODULES[extra])):
        raise InputError(f"this needs Talegraph's extra {extra!r}: in its folder, run pip install '.[{extra}]'")
