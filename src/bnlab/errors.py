"""Errors that are about the reader's files or machine, and not about a line of code."""


class ShortError(Exception):
    """A notebook shows its message alone. A traceback through bnlab would only hide that."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]
