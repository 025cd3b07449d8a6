"""Made-up dumps in the real formats, at the real sizes, with hubs."""

import bz2
import itertools
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
from isal import igzip
from numpy.typing import NDArray

from kg_loader.durable import replacing
from talegraph.data import LEXICON

CONCEPTNET_ROWS, DBPEDIA_TRIPLES = 34_000_000, 23_000_000
BLOCK = 250_000  # rows
TERMS, ENTITIES, PROPERTIES = 1_500_000, 6_000_000, 690
COMMON = 8000  # the words that the crowd's relations join
# Thousands of English edges, roughly as in ConceptNet 5.7.
LEXICAL = {"RelatedTo": 1700, "FormOf": 380, "DerivedFrom": 330, "HasContext": 230, "IsA": 230, "Synonym": 220}
CROWD = {
    **{"UsedFor": 40, "AtLocation": 28, "HasSubevent": 25, "HasPrerequisite": 23, "CapableOf": 23, "Antonym": 19},
    **{"Causes": 17, "PartOf": 13, "MotivatedByGoal": 9, "HasProperty": 8, "ReceivesAction": 6, "HasA": 6},
    **{"CausesDesire": 5, "Desires": 3, "NotDesires": 3},
}
ABOUT_PERSON = {"Desires": 0.8, "NotDesires": 0.8, "CapableOf": 0.15, "HasA": 0.1}
FIRST_PROPERTIES = "birthPlace team country genre starring isPartOf location deathPlace occupation almaMater director"
CLASSES = "Person Settlement SoccerPlayer Album Village Film Band Company Scientist River City Writer Mountain Book"
FAMOUS = ["United_States", "France", "London", "Paris", "India", "Marie_Curie", "New_York_City", "Albert_Einstein"]
RESOURCE, ONTOLOGY = "<http://dbpedia.org/resource/", "<http://dbpedia.org/ontology/"
DETAILS = (
    '{"dataset": "/d/wiktionary/en", "license": "cc:by-sa/4.0", "sources": [{"contributor": '
    '"/s/resource/wiktionary/en", "process": "/s/process/wikiparsec/2"}], "weight": '
)


def make_dumps(folder: Path, scale: float) -> dict[str, list[Path]]:
    """Return each source's files at that share of the full size, writing those that are missing."""
    folder.mkdir(parents=True, exist_ok=True)
    entities = int(ENTITIES * scale)
    files: dict[str, tuple[Iterator[pl.Series], Callable[[bytes], bytes]]] = {
        "assertions.csv.gz": (_assertions(scale), igzip.compress),
        "objects.ttl.bz2": (_objects(entities, int(DBPEDIA_TRIPLES * scale) - entities), bz2.compress),
        "types.ttl.bz2": (_types(entities), bz2.compress),
    }
    for name, (blocks, compress) in files.items():
        if not (folder / name).exists():
            with replacing(folder / name) as draft, draft.open("wb") as file, ThreadPoolExecutor(2) as pool:
                while texts := [(lines + "\n").str.join().item().encode() for lines in itertools.islice(blocks, 4)]:
                    file.writelines(pool.map(compress, texts))
    paths = [folder / name for name in files]
    return {"conceptnet": paths[:1], "dbpedia": paths[1:]}


def _skewed(rng: np.random.Generator, among: int, count: int, power: float) -> NDArray[np.int64]:
    """Draw ranks with a long tail: the higher the power, the more of them are the first few."""
    return (among * rng.random(count) ** power).astype(np.int64)


def _coined(count: int) -> pl.Series:
    """Return that many different made-up words."""
    syllables = pl.Series([onset + vowel for onset in "bdfghklmnprstvwz" for vowel in ("a", "e", "ir", "o", "un")])
    numbers = np.arange(count) * 7_654_321 % len(syllables) ** 4
    parts = [syllables.gather(numbers // len(syllables) ** place % len(syllables)) for place in range(4)]
    return parts[0] + parts[1] + parts[2] + parts[3]


def common_words() -> pl.Series:
    """Return "person", then the words that stories use most."""
    with np.load(LEXICON) as file:
        words = file["words"].tobytes().decode().split("\n")
    return pl.Series(["person", *(word for word in words if word.isalpha() and word != "person")][:COMMON])


def _assertions(scale: float) -> Iterator[pl.Series]:
    rng, words = np.random.default_rng(0), common_words()
    terms = pl.concat([words, _coined(int(TERMS * scale))])
    relations = pl.Series(list(LEXICAL | CROWD))
    shares = np.array(list((LEXICAL | CROWD).values()))
    languages = pl.Series(["fr", "de", "ja", "es", "it", "ru", "la", "pt", "fi", "zh"])
    tags = pl.Series(["", "", "", "/n", "/n", "/v", "/a", "/n/wn/artifact"])
    start, relation, end, lot, other = map(pl.col, ("start", "relation", "end", "lot", "other"))
    for first in range(0, rows := int(CONCEPTNET_ROWS * scale), BLOCK):
        count = min(BLOCK, rows - first)
        block = pl.DataFrame(
            {
                "relation": relations.gather(rng.choice(len(shares), count, p=shares / shares.sum())),
                "start": terms.gather(_skewed(rng, len(terms), count, 1.5)) + tags.gather(rng.integers(0, 8, count)),
                "end": terms.gather(_skewed(rng, len(terms), count, 3)),
                "word": words.gather(_skewed(rng, COMMON, count, 2)),
                "verb": words.gather(_skewed(rng, COMMON, count, 2)),
                "thing": words.gather(_skewed(rng, COMMON, count, 2)),
                "language": languages.gather(rng.integers(0, 10, count)),
                "weight": np.where(rng.random(count) < 0.7, 1, rng.lognormal(0, 0.8, count).round(3)),
                "lot": rng.random(count),
                "other": rng.random(count),
            }
        )
        crowd, is_person = relation.is_in(list(CROWD)), other < relation.replace_strict(ABOUT_PERSON, default=0.0)
        phrase = pl.when(other > 0.5).then(pl.format("{}_{}", "verb", "thing")).otherwise("thing")
        block = block.with_columns(
            start=pl.when(is_person).then(pl.lit("person")).when(crowd).then("word").otherwise(start),
            end=pl.when(crowd).then(phrase).otherwise(end),
        ).with_columns(  # a tenth is English, a tenth is translations, and a quarter is links
            relation="/r/" + pl.when(lot > 0.75).then(pl.lit("ExternalURL")).otherwise(relation),
            start=pl.format("/c/{}/{}", pl.when(lot < 0.1).then(pl.lit("en")).otherwise("language"), start),
            end=pl.when(lot > 0.75)
            .then("http://en.wiktionary.org/wiki/" + end)
            .otherwise(pl.format("/c/{}/{}", pl.when(lot < 0.2).then(pl.lit("en")).otherwise("language"), end)),
        )
        name = pl.format("/a/[{}/,{}/,{}/]", relation, start, end)
        details = DETAILS + pl.col("weight").cast(pl.String) + "}"
        yield block.select(pl.concat_str(name, relation, start, end, details, separator="\t")).to_series().sort()


def _resources(count: int) -> pl.Series:
    """Return IRIs, the best known first. Some are named after common words, and some hold escapes or accents."""
    rng = np.random.default_rng(1)
    given = _coined(3000).str.slice(2).str.to_titlecase().gather(rng.integers(0, 3000, count))
    endings = pl.Series([""] * 88 + ["_(film)", "_(band)", "_(album)"] * 3 + ["_%26_Sons", "_Café", ",_Texas"])
    coined = given + "_" + _coined(count).str.to_titlecase() + endings.gather(rng.integers(0, 100, count))
    titles = pl.concat(
        [pl.Series(FAMOUS), coined.head(1000), common_words().str.to_titlecase() + "_(band)", coined[1000:]]
    )
    return RESOURCE + titles.head(count) + ">"


def _objects(entities: int, triples: int) -> Iterator[pl.Series]:
    rng, resources = np.random.default_rng(2), _resources(entities)
    properties = ONTOLOGY + pl.concat([pl.Series(FIRST_PROPERTIES.split()), _coined(PROPERTIES)]) + ">"
    subjects = np.sort(np.concatenate([rng.integers(0, entities, triples - 400), np.arange(400) % len(FAMOUS)]))
    for block in np.split(subjects, range(BLOCK, triples, BLOCK)):
        predicates = properties.gather(_skewed(rng, PROPERTIES, len(block), 5))
        objects = resources.gather(_skewed(rng, entities, len(block), 4.5))
        yield resources.gather(block) + " " + predicates + " " + objects + " ."


def _types(entities: int) -> Iterator[pl.Series]:
    rng, resources = np.random.default_rng(3), _resources(entities)
    classes = ONTOLOGY + pl.concat([pl.Series(CLASSES.split()), _coined(440).str.to_titlecase()]) + ">"
    for first in range(0, entities, BLOCK):
        block = resources[first : first + BLOCK]
        kinds = classes.gather(_skewed(rng, len(classes), len(block), 4))
        yield block + " <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> " + kinds + " ."
