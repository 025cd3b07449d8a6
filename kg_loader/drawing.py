"""Paths as one HTML page that needs no script and no other file."""

import textwrap
from html import escape
from importlib import resources
from string import Template

from .model import Citation
from .paths import Path, Paths

NODE, GAP, ROW, BOX = 150, 170, 64, 44  # pixels: a node's width, an arrow's, a path's height, a node's


def draw(paths: Paths) -> str:
    """Return the page, with each path as a row."""
    width = max((len(path.edges) for path in paths.paths), default=0) * (NODE + GAP) + NODE + 2
    page = Template(resources.files("kg_loader").joinpath("drawing.html").read_text(encoding="utf-8"))
    return page.substitute(
        title=escape(f"{paths.start} and {paths.end}"),
        width=width,
        height=ROW * len(paths.paths),
        rows="\n".join(_row(path, width, number * ROW + ROW // 2) for number, path in enumerate(paths.paths)),
        text=escape(str(paths) or "No path of up to three edges joins them."),
        link=f'<a href="{escape(paths.link)}">Open in Neo4j Browser</a>' if paths.link else "",
    )


def _row(path: Path, width: int, y: int) -> str:
    step = (width - NODE - 2) / len(path.edges)
    lefts = [1 + round(number * step) for number in range(len(path.nodes))]
    boxes = [_box(node, name, left, y) for node, name, left in zip(path.nodes, path.names, lefts, strict=True)]
    arrows = [
        _arrow(edge, edge.start_id == path.nodes[at], lefts[at] + NODE, lefts[at + 1], y)
        for at, edge in enumerate(path.edges)
    ]
    return "".join(boxes + arrows)


def _box(node: str, name: str, left: int, y: int) -> str:
    lines = textwrap.wrap(name, 20, max_lines=2, placeholder="…")
    texts = (
        f'<text x="{left + NODE // 2}" y="{y + 13 + 16 * at - 8 * len(lines)}">{escape(line)}</text>'
        for at, line in enumerate(lines)
    )
    box = f'<rect class="{escape(node[0])}" x="{left}" y="{y - BOX // 2}" width="{NODE}" height="{BOX}" rx="14"/>'
    return f"<g><title>{escape(node)}</title>{box}{''.join(texts)}</g>"


def _arrow(edge: Citation, forward: bool, left: int, right: int, y: int) -> str:
    tail, tip = (left, right) if forward else (right, left)
    middle, detail = (left + right) // 2, f"{edge.source}, {round(edge.weight, 2):g}"
    return (
        f'<line x1="{tail}" y1="{y}" x2="{tip}" y2="{y}"/><text x="{middle}" y="{y - 7}">{escape(edge.relation)}</text>'
        f'<text class="detail" x="{middle}" y="{y + 16}">{escape(detail)}</text>'
    )
