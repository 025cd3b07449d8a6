"""Stories to a graph and a lexicon."""
