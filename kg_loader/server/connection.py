"""A connection through the official driver, whose failures are said plainly."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from ..errors import ServerError
from ..store import query_text
from .address import Address

PATIENCE = 10  # seconds to connect


class Connection:
    """Each statement is a transaction of its own. It is not to be shared between threads."""

    def __init__(self, address: Address) -> None:
        self.address = address
        with self._explained():
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.username, address.password) if address.password else None,
                connection_timeout=PATIENCE,
                connection_acquisition_timeout=2 * PATIENCE,
                liveness_check_timeout=1,  # so that a restarted server is no error
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )

    def run(self, name: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Run the statements of `cypher/server/<name>.cypher`, and return the rows of the last."""
        return [self.ask(statement, parameters) for statement in query_text(f"server/{name}").split(";\n")][-1]

    def ask(self, query: str, parameters: dict[str, Any]) -> list[dict[str, Any]]:
        """Return the rows of one statement."""
        with (
            self._explained(),
            self._driver.session(database=self.address.database, disable_auto_commit_retries=True) as session,
        ):
            return [dict(record) for record in session.run(query, parameters)]

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        server = f"Neo4j at {self.address.uri}"
        try:
            yield
        except AuthError as error:
            cure = "check NEO4J_USERNAME and NEO4J_PASSWORD" if self.address.password else "set NEO4J_PASSWORD"
            cure += ", or write a changed one into neo4j/password in the home folder" * self.address.is_own
            raise ServerError(f"{server} refused the user name or password: {cure}") from error
        except Neo4jError as error:
            if error.code == "Neo.ClientError.Database.DatabaseNotFound":
                raise ServerError(
                    f"{server} has no database {self.address.database!r}: check NEO4J_DATABASE"
                ) from error
            reason = (error.message or "").partition("\n")[0][:300]
            raise ServerError(f"{server} failed ({reason}): see its log, and try again") from error
        except (DriverError, OSError, ValueError) as error:
            cure = "start it (`talegraph neo4j up` starts ours) and try again, or change NEO4J_URI"
            raise ServerError(f"{server} is not answering: {cure}") from error
