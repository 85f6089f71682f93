"""The one error that a user can cure."""


class BadInput(Exception):
    """Says what is wrong, where, and what to do. The command prints it and exits with status 2."""
