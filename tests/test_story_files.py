import csv
import gzip
import io
import json

import pytest

from kg_loader.tally import Tally
from talegraph import InputError
from talegraph.corpus.files import read_stories

from .dumps import STORIES

HEADER = ["storytitle", *(f"sentence{number}" for number in range(1, 6))]


def table(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


JOINED = [(title, " ".join(sentences)) for title, *sentences in STORIES]
FILES = {
    "commas": table([HEADER, *STORIES]),
    "semicolons": table([HEADER, *STORIES], ";"),
    "tabs": table([HEADER, *STORIES], "\t"),
    "byte order mark": "\ufeff" + table([HEADER, *STORIES]),
    "title above the header": "My stories,,,\n\n" + table([HEADER, *STORIES]),
    "one-word title above the header": "Story\n\n" + table([HEADER, *STORIES]),
    "other case and spaces": table([["Story Title", *(f" Sentence {number}" for number in range(1, 6))], *STORIES]),
    "empty rows": table([HEADER, [], STORIES[0], [""] * 6, *STORIES[1:]]),
    "columns in another order": table([row[::-1] for row in [HEADER, *STORIES]]),
    "one text column": table([("title", "text"), *JOINED]),
    "JSONL with text": "\n\n".join(json.dumps({"Title": title, "story": text}) for title, text in JOINED),
    "JSONL with sentences": "\n".join(json.dumps({"title": title, "sentences": rest}) for title, *rest in STORIES),
}


def read(path, content, **options):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    tally = Tally()
    return [(story.title, *story.sentences) for story in read_stories([path], tally, **options)], tally


@pytest.mark.parametrize("content", FILES.values(), ids=FILES)
def test_a_file_as_people_save_it_gives_the_same_stories(tmp_path, content):
    stories, tally = read(tmp_path / "stories.txt", content)
    assert stories == STORIES
    assert not tally.skipped


def test_a_compressed_file_is_read(tmp_path):
    assert read(tmp_path / "stories.csv.gz", gzip.compress(FILES["commas"].encode()))[0] == STORIES


def test_a_lone_text_column_keeps_its_commas(tmp_path):
    assert read(tmp_path / "s.csv", "text\nTom ran, and fell. He cried.\n")[0] == [
        ("", "Tom ran, and fell.", "He cried.")
    ]


def test_broken_rows_are_reported_by_line_and_the_rest_are_read(tmp_path):
    lines = FILES["JSONL with sentences"].split("\n")
    stories, tally = read(
        tmp_path / "s.jsonl", "\n".join([lines[0], "{oops", '{"text": "Too short."}', lines[0], lines[1]]), shortest=5
    )
    assert stories == STORIES[:2]
    assert tally.faults == ["s.jsonl line 2: not a JSON object", "s.jsonl line 3: fewer than 5 sentences"]
    assert (tally.read, tally.kept) == (5, 2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no story"),
        ("a,b\n1,2\n", "sentence1"),
        (FILES["commas"].encode("utf-16"), "UTF-8"),
        ('title,text\nA,"Tom ran.\nB,"Sue sang."\nC,Al sat.\n', "unclosed quote"),
    ],
)
def test_a_file_that_cannot_be_read_rightly_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "stories.csv", content)


def test_writing_prompts_is_cut_to_five_sentences_in_either_layout(tmp_path):
    story = "`` I did n't go . Honestly ! '' said Tom . <newline> <newline> "
    story += "Day *one* <newline> It 's cold , too . He ran . Why ? Nobody knew ."
    (tmp_path / "test.wp_target").write_text(story + "\n")
    (tmp_path / "test.wp_source").write_text("[ WP ] Anything .\n")
    rows = [
        {"split": "test", "prompt": "", "story": story.replace("<newline>", "\n")},
        {"split": "train", "text": "No."},
    ]
    (tmp_path / "all.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for name in ("test.wp_target", "test.wp_source", "all.jsonl"):
        assert [story.sentences for story in read_stories([tmp_path / name], Tally(), split="test")] == [
            ("\"I didn't go.", 'Honestly!" said Tom.', "Day one", "It's cold, too.", "He ran.")
        ]
    with pytest.raises(InputError, match="none is dev"):
        list(read_stories([tmp_path / "all.jsonl"], Tally(), split="dev"))
    with pytest.raises(InputError, match=r"such as test\.wp_target"):
        list(read_stories([tmp_path], Tally()))
