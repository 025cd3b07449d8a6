"""Tiny sources in the real formats."""

import json

STORIES = [
    (
        "The Kite",
        "Nora built a kite.",
        "She carried it to the hill.",
        "The wind was strong.",
        "The kite flew high.",
        "Nora smiled all day.",
    ),
    (
        "Soup",
        "Omar was hungry.",
        "He chopped onions, carrots and leeks.",
        "He cooked a soup.",
        "It smelled good.",
        "Omar ate two bowls.",
    ),
    (
        "The Xylophone",
        "Ivy bought a zither.",
        "She tuned it.",
        "Mr. Lee gave her lessons.",
        "She practiced daily.",
        'He said, "Well done."',
    ),
    (
        "",
        "Leo lost his glove.",
        "He searched the yard.",
        "His dog was barking.",
        "The dog had the glove.",
        "Leo laughed.",
    ),
]


def uri(term):
    return term if term.startswith(("/", "http")) else f"/c/en/{term.replace(' ', '_')}"


def assertion(start, relation, end, weight=1.0):
    name = f"/a/[/r/{relation}/,{uri(start)}/,{uri(end)}/]"
    return "\t".join(
        [name, f"/r/{relation}", uri(start), uri(end), json.dumps({"dataset": "/d/test", "weight": weight})]
    )


def write_conceptnet(path, edges):
    path.write_text("".join(f"{edge if isinstance(edge, str) else assertion(*edge)}\n" for edge in edges), "utf-8")
    return path


def write_stories(path, stories=STORIES):
    rows = (json.dumps({"title": title, "sentences": sentences}) for title, *sentences in stories)
    path.write_text("\n".join(rows), "utf-8")
    return path


# word: part of speech, class number, pointers as (symbol, word), verb frames
SYNSETS = {
    "animal": ("n", 5, [], []),
    "cat": ("n", 5, [("@", "animal")], []),
    "axolotl": ("n", 5, [("@", "animal")], []),
    "whisker": ("n", 8, [("#p", "cat")], []),
    "beer": ("n", 13, [], []),
    "kvass": ("n", 13, [("@", "beer")], []),
    "sleeper": ("n", 18, [("+", "sleep")], []),
    "Tbilisi": ("n", 15, [], []),
    "sleep": ("v", 29, [("+", "sleeper")], [2]),
    "snore": ("v", 29, [("*", "sleep")], [2]),
    "perambulate": ("v", 38, [], [2]),
    "lazy": ("a", 0, [], []),
    "lazily": ("r", 2, [], []),
}
FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}


def write_wordnet(folder, newline="\n"):
    def line(word, offsets):
        pos, number, pointers, frames = SYNSETS[word]
        cells = [f"{offsets.get(word, 0):08d} {number:02d} {pos} 01 {word} 0 {len(pointers):03d}"]
        cells += [
            f"{sign} {offsets.get(to, 0):08d} {SYNSETS[to][0]} {'0101' if sign == '+' else '0000'}"
            for sign, to in pointers
        ]
        if frames:
            cells += [f"{len(frames):02d}", *(f"+ {frame:02d} 00" for frame in frames)]
        return " ".join(cells) + " | a gloss  \n"

    header = "  1 WordNet 3.0 Copyright 2006  \n"
    offsets, ends = {}, dict.fromkeys(FILES, len(header))
    for word, (pos, *_) in SYNSETS.items():
        offsets[word] = ends[pos]
        ends[pos] += len(line(word, {}))
    folder.mkdir(parents=True)
    for pos, name in FILES.items():
        words = [word for word in SYNSETS if SYNSETS[word][0] == pos]
        (folder / f"data.{name}").write_text(header + "".join(line(word, offsets) for word in words), newline=newline)
        index = "".join(f"{word.lower()} {pos} 1 0 1 0 {offsets[word]:08d}  \n" for word in sorted(words))
        (folder / f"index.{name}").write_text(header + index, newline=newline)
    (folder / "cntlist.rev").write_text("cat%1:05:00:: 1 18\n", newline=newline)
    return folder


RESOURCE, ONTOLOGY = "http://dbpedia.org/resource/", "http://dbpedia.org/ontology/"
PREDICATES = {
    "a": "http://www.w3.org/1999/02/22-rdf-syntax-ns#type",
    "label": "http://www.w3.org/2000/01/rdf-schema#label",
}
ENTITIES = [
    ("Paris", "a", "City"),
    ("Paris", "country", "France"),
    ("Paris", "spouse", "Helen_of_Troy"),
    ("Paris_(band)", "a", "Band"),
    ("Paris_(band)", "hometown", "Austin"),
    *((f"Fan_{number}", "album", f"Paris_(album_{number % 9})") for number in range(27)),
    ("Marie_Curie", "a", "Scientist"),
    ("Marie_Curie", "birthPlace", "Warsaw"),
    ("Marie_Curie", "residence", "Paris"),
    ("Marie_Curie", "religion", "Agnosticism"),
    ("Marie_Curie", "birthDate", '"1867-11-07"^^<http://www.w3.org/2001/XMLSchema#date>'),
    ("Garbage_(band)", "a", "Band"),
    ("Garbage_(band)", "hometown", "Madison"),
    ("Green_Days", "a", "Band"),
    ("Ice_Cream", "a", "Band"),
    ("Cake", "a", "Band"),
    ("Cake", "hometown", "Sacramento"),
    ("Zither", "a", "Film"),
    ("Zither", "director", "Orson_Welles"),
    ("Tina", "a", "Film"),
    ("Tina", "director", "Orson_Welles"),
    ("Nile", "a", "River"),
    ("Cairo", "river", "Nile"),
]


def triple(subject, predicate, thing):
    end = thing if thing.startswith('"') else f"<{ONTOLOGY if predicate == 'a' else RESOURCE}{thing}>"
    return f"<{RESOURCE}{subject}> <{PREDICATES.get(predicate, ONTOLOGY + predicate)}> {end} ."


def write_dbpedia(path, triples=ENTITIES):
    path.write_text(
        "".join(f"{each if isinstance(each, str) else triple(*each)}\n" for each in triples), "utf-8", "surrogateescape"
    )
    return path


# Each is the text of a literal, and of a label.
ODD_NAMES = [
    'say "hi"',
    "a, b",
    "two\nlines",
    "cr\r",
    "back\\",
    '\\"',
    "=1+1",
    " é\u2028𝄞 ",
    "\x00\x1f.",
    "R&D #1; 5%+",
    "\\u0027",
]


def odd_triples():
    texts = [json.dumps(name, ensure_ascii=False) for name in [*ODD_NAMES, "long " * 2000, ""]]
    return [(f"Odd_{at}", each, text) for at, text in enumerate(texts) for each in ("motto", "label")]


ATOMIC = [
    ("PersonX tames a dragon", "isBefore", "PersonX rides over the mountains"),
    ("PersonX tames a dragon", "isAfter", "PersonX finds a cave"),
    ("PersonX tames a dragon", "HinderedBy", "PersonX's whip is broken."),
    ("PersonX tames a dragon", "xReact", "proud"),
    ("tame dragon", "HasSubEvent", "offer meat"),
    ("tame dragon", "Causes", "burnt eyebrows"),
    ("tame dragon", "xReason", "village needs guard"),
]


def write_atomic(path, rows=ATOMIC):
    path.write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")
    return path
