"""Alembic's entry point. `store.database.Database` calls it at start, inside its own transaction."""

from alembic import context

from claimscan_core.store.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()
