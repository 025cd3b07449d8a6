"""Plans and stories as pictures and marked text, for the page and for notebooks."""
