"""Links that open some edges in Neo4j Browser."""

import re
import urllib.parse
from collections.abc import Iterable

from ..model import Citation
from ..store import query_text
from .address import Address


def browser_link(address: Address, edges: Iterable[Citation]) -> str | None:
    """Return a link that puts the query for those edges into Browser's editor, or None if there are none."""
    keys = dict.fromkeys((edge.start_id, edge.relation, edge.end_id) for edge in edges)
    if not keys:
        return None
    listed = ",".join(f"[{','.join(map(_literal, key))}]" for key in keys)
    query = " ".join(re.sub("//.*", "", query_text("server/subgraph")).split()).replace("$edges", f"[{listed}]")
    page, _, given = address.browser.partition("?")  # it may say how a browser reaches Bolt, if not as we do
    options = {"connectURL": address.uri, **dict(urllib.parse.parse_qsl(given)), "cmd": "edit", "arg": query}
    options |= {"db": address.database} if address.database else {}
    return f"{page}?{urllib.parse.urlencode(options, quote_via=urllib.parse.quote, safe=':,/')}"


def _literal(text: str) -> str:
    """Return a Cypher string, since a link has no parameters. Browser cuts a query at & or #, even when encoded."""
    quoted = text.replace("\\", "\\\\").replace("'", "\\'")
    return "'" + re.sub(r"[&#;+%\x00-\x1f]", lambda sign: f"\\u{ord(sign[0]):04x}", quoted) + "'"
