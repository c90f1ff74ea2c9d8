"""The one error that the store raises. It stands alone so that catching it does not load SQLAlchemy."""


class StoreError(Exception):
    """The database cannot do what was asked. The message is fit to show, and holds no password."""
