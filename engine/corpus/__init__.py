"""Stories that people wrote, read from their files."""
