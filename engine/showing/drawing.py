"""A plan or a plot as SVG, narrow enough for a phone. It takes its colour from the text around it."""

import statistics
import textwrap
from collections.abc import Sequence
from html import escape

from ..triple import Triple
from ..words.keywords import understand
from ..words.mentions import mentions

WIDTH, ROW, NODE, BOX = 420, 58, 116, 38  # in pixels: of the picture, a row's height, and a node's width and height
ACCENT = "#e0a030"


def draw_plan(keywords: Sequence[str], triples: Sequence[Triple]) -> str:
    """Return one arrow for each triple. The keywords that none holds lie loose below."""
    forms = [keyword.form for keyword in understand(keywords)]
    middles = [ROW // 2 + ROW * row for row in range(len(triples))]
    subjects, objects = (_places(triples, part, middles) for part in ("subject", "object"))
    shapes = []
    for index, (triple, y) in enumerate(zip(triples, middles, strict=True)):
        start, tip = subjects[triple.subject], objects.get(triple.object, y)
        line = f"M{NODE + 2} {start}L{NODE + 22} {y}H{WIDTH - NODE - 22}"
        end = _arrow(line + f"L{WIDTH - NODE - 10} {tip}", WIDTH - NODE - 3, tip) if triple.object else _line(line)
        label = _text(textwrap.shorten(triple.verb, 22, placeholder="…"), WIDTH // 2, y - 7)
        shapes.append(f'<g data-step="{index}"><title>{escape(str(triple))}</title>{end}{label}</g>')
    for left, places in ((2, subjects), (WIDTH - NODE - 2, objects)):
        shapes += [_node(name, left, y, any(mentions(name, form) for form in forms)) for name, y in places.items()]
    loose = [form for form in forms if not any(mentions(str(triple), form) for triple in triples)]
    for at, form in enumerate(loose):
        left, y = 2 + at % 3 * (WIDTH - NODE - 4) // 2, ROW * (len(triples) + at // 3) + ROW // 2
        shapes.append(f'<g stroke-dasharray="4 3">{_node(form, left, y, True)}</g>')
    return _svg(shapes, len(triples) - len(loose) // -3, "; ".join(map(str, [*triples, *loose])))


def draw_plot(first: str, events: Sequence[str]) -> str:
    """Return the events as a chain from the first."""
    shapes = [_node(first, 60, ROW // 2, True, WIDTH - 120)]
    for index, event in enumerate(events):
        top = ROW * (index + 1) + (ROW - BOX) // 2
        link = _line(f"M{WIDTH // 2} {top - ROW + BOX}V{top}m-4 -7l4 7l4 -7")
        shapes.append(f'<g data-step="{index}">{link}{_node(event, 60, top + BOX // 2, False, WIDTH - 120)}</g>')
    return _svg(shapes, len(events) + 1, "; ".join([first, *events]))


def _places(triples: Sequence[Triple], part: str, middles: list[int]) -> dict[str, int]:
    """Return the height of each node: that of the middle one of its rows."""
    names = [getattr(triple, part) for triple in triples]
    rows = {name: [y for own, y in zip(names, middles, strict=True) if own == name] for name in names if name}
    return {name: statistics.median_low(own) for name, own in rows.items()}


def _svg(shapes: list[str], rows: int, label: str) -> str:
    size = f'width="{WIDTH}" viewBox="0 0 {WIDTH} {ROW * max(rows, 1)}"'
    font = 'font-family="sans-serif" font-size="14" text-anchor="middle" fill="currentColor"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escape(label)}" {size} {font}>'
    return f"{head}{''.join(shapes)}</svg>"


def _node(name: str, left: int, y: int, is_keyword: bool, width: int = NODE) -> str:
    paint = f'fill="{ACCENT if is_keyword else "currentColor"}" fill-opacity="{0.3 if is_keyword else 0.06}"'
    box = f'<rect x="{left}" y="{y - BOX // 2}" width="{width}" height="{BOX}" rx="12" stroke="currentColor" {paint}/>'
    lines = textwrap.wrap(name, width // 8, max_lines=2, placeholder="…")
    texts = (_text(line, left + width // 2, y + 12 + 15 * at - 7 * len(lines)) for at, line in enumerate(lines))
    return f"{box}{''.join(texts)}"


def _arrow(line: str, x: int, y: int) -> str:
    return _line(f"{line}H{x}m-7 -4l7 4l-7 4")


def _line(path: str) -> str:
    return f'<path d="{path}" fill="none" stroke="currentColor"/>'


def _text(text: str, x: int, y: int) -> str:
    return f'<text x="{x}" y="{y}">{escape(text)}</text>'
