"""Batch files as people type and save them."""

import pytest

from talegraph import InputError
from talegraph.batching.inputs import read_input
from talegraph.batching.records import carried
from talegraph.batching.rows import request_of
from talegraph.request import check_keywords, check_triples

SETS = [["love", "ice cream"], ["storm", "1,000 ships", "Tina"]]


def read(tmp_path, text, name="in.csv"):
    (tmp_path / name).write_bytes(text.encode())
    return list(read_input(tmp_path / name, name))


@pytest.mark.parametrize(
    "text",
    [
        "love, ice cream\nstorm, 1,000 ships, Tina",
        "\ufeff# mine\r\n\r\nlove;ice cream;;\r\n;;;\r\nstorm;1,000 ships;Tina\r\n",
        '"love, ice cream"\n"storm, 1,000 ships, Tina"\n',
        'My list\n\nKEYWORDS,,\nlove,ice cream,\nstorm,"1,000 ships",Tina\n',
        'id,keywords\n1,"love, ice cream"\n2,"storm; 1,000 ships; Tina"\n',
        'id,keywords\n1,love,ice cream\n2,storm,"1,000 ships",Tina\n',
        "Exported today\n\n Key words \tID\nlove, ice cream\t1\n\t\nstorm, 1,000 ships, Tina\t2\n",
        ',keywords\n0,"love, ice cream"\n1,"storm, 1,000 ships, Tina"\n',
        'keywords\n"love\nice cream"\nstorm, 1,000 ships, Tina\n',
        'Keywords\nKeywords (commas),approved?\n"love, ice cream",yes\n"storm, 1,000 ships, Tina",no\n',
        "id;Keyword 1;Keyword 2;Keyword 3\n1;love;ice cream;\n2;storm;1,000 ships;Tina\n",
        "id,keywords\n1,\"['love', 'ice cream']\"\n2,\"['storm', '1,000 ships', 'Tina']\"\n",
        '{"Keywords": ["love", "ice cream"], "id": 1}\n\n["storm", "1,000 ships", "Tina"]\n',
    ],
)
def test_each_form_gives_the_same_keywords(tmp_path, text):
    rows = read(tmp_path, text)
    assert [check_keywords(request_of(row.values)["keywords"]) for row in rows] == SETS
    assert not any(row.fault for row in rows)


def test_a_keyword_set_is_not_taken_for_a_header(tmp_path):
    rows = read(tmp_path, "cat, nap\njudge, sentence, prison\nNew York\nsentence\n", "in.txt")
    assert [row.values["keywords"] for row in rows] == [
        ["cat", "nap"],
        ["judge", "sentence", "prison"],
        ["New York"],
        ["sentence"],
    ]
    assert len(read(tmp_path, "cat, nap\ngoogle, keyword, search\ngrammar, subject, verb\nowl\n")) == 4
    assert len(read(tmp_path, "cat\ndog\nkeyword\nowl\n", "in.txt")) == 4
    assert len(read(tmp_path, "id,keywords\n1,cat,nap\n2,seo,keywords,google\n3,owl\n")) == 3
    rows = read(tmp_path, 'Sentence\nTom ran, and fell.\n"Hello," said Tom.\nIt was cold.\n')
    assert [request_of(row.values)["sentence"] for row in rows][:2] == ["Tom ran, and fell.", '"Hello," said Tom.']


@pytest.mark.parametrize(
    "row",
    [
        {"triples": "Tom,bake,cake"},
        {"Triple": "(Tom, bake, cake);"},
        {"triples": ["Tom", "bake", "cake"]},
        {"triples": '[["Tom", "bake", "cake"]]'},
        {"triples": [{"subject": "Tom", "verb": "bake", "object": "cake", "edges": []}]},
        {"Subject": "Tom", "Verb": "bake", "Object": "cake", "first sentence": ""},
    ],
)
def test_each_form_gives_the_same_triple(row):
    assert list(map(str, check_triples(request_of(row)["triples"]))) == ["Tom bake cake"]


def test_other_columns_are_carried_and_never_take_the_place_of_ours():
    values = {"keywords": "cat", "Seed": "7.0", "subject": "maths", "title": "a", "input_title": "b", "row": 3}
    assert carried(values) == {"subject": "maths", "input_input_title": "a", "input_title": "b", "input_row": 3}
    assert request_of(values)["seed"] == 7


def test_a_row_that_cannot_be_read_has_its_line_and_spoils_no_other(tmp_path):
    rows = read(tmp_path, 'keywords,id\n"cat\ndog",1\n\ncat,dog,2\n"a"b,3\nowl,4\n')
    assert [(row.line, bool(row.fault)) for row in rows] == [(2, False), (5, True), (6, True), (7, False)]
    rows = read(tmp_path, '{"keywords": "cat"}\n{"keywords": \n{"id": "\\ud800"}\n{"keywords": "owl"}', "in.jsonl")
    assert [bool(row.fault) for row in rows] == [False, True, True, False]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,prompt\n1,cat\n", "name a column keywords"),
        ("no,words\n1,cat\n2,dog\n", "name a column keywords"),
        ('name,words\nAda,"cat, nap"\n', "name a column keywords"),
        ("id,id,keywords\n1,2,cat\n", "two columns"),
        ('id,keywords\n1,"cat\n2,dog\n3,owl\n', "line 2: .* unclosed quote"),
        ('[\n {"keywords": "cat"}\n]', "one object a line"),
        ("c\0a\0t\0", "UTF-8"),
    ],
)
def test_a_file_that_is_ambiguous_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)
