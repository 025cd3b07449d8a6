"""A first sentence to an event, a schema and a plot."""
