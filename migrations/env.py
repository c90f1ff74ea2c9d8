"""Alembic runs this file. It is handed a connection, since its options cannot hold every URL."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
