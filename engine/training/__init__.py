"""Stories to an adapter."""
