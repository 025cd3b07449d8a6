"""Nouns with the words that belong to them."""

from collections.abc import Collection

from spacy.tokens import Token

from ..data import table, word_list

NOUNS = frozenset({"NOUN", "PROPN"})


def children(token: Token, deps: Collection[str]) -> list[Token]:
    """Return the token's children that have one of the dependency labels."""
    return [child for child in token.children if child.dep_ in deps]


def base_form(word: Token) -> str:
    """Return the word's lemma in lower case."""
    corrected = table("grammar")["base_forms"].get(word.lower_) if word.pos_ in NOUNS else None
    return str(corrected or word.lemma_.lower())


def with_conjuncts(tokens: list[Token]) -> list[Token]:
    """Return the tokens and those joined to them: "Tom" of "Tom and Sue" gives both."""
    found = []
    for token in tokens:
        # A joined word with a subject of its own starts a clause of its own.
        joined = [
            other
            for other in children(token, {"conj"})
            if not children(other, {"nsubj", "nsubjpass"}) and (other.pos_ == "VERB") == (token.pos_ == "VERB")
        ]
        found += [token, *with_conjuncts(joined)]
    return found


def measured(noun: Token) -> Token:
    """Return what a measure is of ("tea" in "a cup of tea"), or the noun itself."""
    if noun.lemma_.lower() in word_list("grammar", "measure_nouns") or noun.lower_ in {"some", "all", "one", "most"}:
        for preposition in children(noun, {"prep"}):
            if preposition.lower_ == "of" and (objects := children(preposition, {"pobj"})):
                return objects[0]
    return noun


def compound_start(noun: Token) -> int:
    """Return the index of the first word of the compound that the noun ends."""
    start = noun.i
    while start > 0:
        before = noun.doc[start - 1]
        if before.text == "-" and start > 1 and not before.whitespace_:
            start -= 2
            continue
        pair = f"{before.lower_} {base_form(noun.doc[start])}"
        is_compound = before.dep_ == "compound" and start <= before.head.i <= noun.i
        if not is_compound and pair not in word_list("grammar", "adjective_compounds"):
            break
        start -= 1
    return start


def noun_name(noun: Token) -> str:
    """Return the whole compound in the singular: "hot dog" for "dogs" in "She cooked hot dogs"."""
    modifiers = noun.doc[compound_start(noun) : noun.i]
    if noun.pos_ == "PROPN":
        return modifiers.text_with_ws + noun.text
    words = "".join(word.text_with_ws if word.pos_ == "PROPN" else word.text_with_ws.lower() for word in modifiers)
    return words + base_form(noun)


def is_time(noun: Token) -> bool:
    """Return whether the noun says when."""
    return noun.lemma_.lower() in word_list("grammar", "time_nouns")
