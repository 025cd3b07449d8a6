"""A batch's output as Parquet. Such a file cannot grow, so the rows wait in the ledger until the last has ended."""

import itertools
from typing import Any, get_type_hints

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from kg_loader.durable import replacing
from kg_loader.errors import InputError
from kg_loader.model import Citation

from .outputs import Output, as_text
from .records import FIELDS, Record

GROUP = 1000  # rows

TEXT, WHOLE, NUMBER = pa.string(), pa.int64(), pa.float64()
EDGES = pa.list_(
    pa.struct({name: NUMBER if kind is float else TEXT for name, kind in get_type_hints(Citation).items()})
)
TRIPLE = {
    **dict.fromkeys(("subject", "verb", "object", "origin"), TEXT),
    "edges": EDGES,
    "sentence": WHOLE,
    "step": TEXT,
}
PIECE = {**dict.fromkeys(("text", "relation", "event"), TEXT), "similarity": NUMBER, "edges": EDGES}
TYPES = {
    **dict.fromkeys(("keywords", "sentences", "forced", "notes", "plot"), pa.list_(TEXT)),
    **dict.fromkeys(("line", "seed", "format"), WHOLE),
    "triples": pa.list_(pa.struct(TRIPLE)),
    "schema": pa.list_(pa.struct(PIECE)),
}
CARRIED: dict[type[Any], Any] = {int: WHOLE, float: NUMBER, bool: pa.bool_()}  # a column of mixed types is text


class Parquet(Output):
    def open(self) -> None:
        if self.path.exists():
            try:
                table = pq.read_table(self.path, columns=["row", "error"])
            except pa.ArrowException as error:
                raise self._changed() from error
            if not np.array_equal(table["row"], np.arange(1, self.spool.count + 1)):
                raise InputError(f"{self.path} has lost or gained rows: give another output, or add --overwrite")
            self.written, self.failed = len(table), len(table) - table["error"].null_count

    def add(self, record: Record) -> None:
        self.ledger.hold(record)

    def finish(self) -> None:
        if not self.written:
            own = {name: _type(kinds - {type(None)}) for name, kinds in self.spool.columns.items()}
            schema = pa.schema({"row": WHOLE, **own, **{name: TYPES.get(name, TEXT) for name in FIELDS}})
            texts, records = [name for name, kind in own.items() if kind == TEXT], self.ledger.held()
            with replacing(self.path) as draft, pq.ParquetWriter(draft, schema) as writer:
                while group := list(itertools.islice(records, GROUP)):
                    for record in group:
                        record |= {name: as_text(record[name]) for name in texts if record.get(name) is not None}
                        self.written, self.failed = self.written + 1, self.failed + ("error" in record)
                    writer.write_table(pa.Table.from_pylist(group, schema))
        self.ledger.release(self.written)


def _type(kinds: set[type[Any]]) -> Any:
    return CARRIED.get(next(iter(kinds)), TEXT) if len(kinds) == 1 else TEXT
