"""Plans to stories."""
