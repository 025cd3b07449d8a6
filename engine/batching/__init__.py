"""A file of requests to a file of stories."""
