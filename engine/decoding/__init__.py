"""Language models: loading them, and sampling from them for many stories at once."""
