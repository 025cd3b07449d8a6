"""The errors that Talegraph raises on purpose. Each message names the cause and the cure."""


class TalegraphError(Exception):
    """The root of them all."""


class InputError(TalegraphError):
    """A keyword, option or file that cannot be used as given."""


class DownloadError(TalegraphError):
    """A dump or model that could not be fetched whole."""


class StoreError(TalegraphError):
    """Stored data that cannot be opened."""


class ServerError(StoreError):
    """A Neo4j server that cannot be started, reached or brought up to date."""


class StoryError(TalegraphError):
    """A model wrote nothing acceptable for one request."""
