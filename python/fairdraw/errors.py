"""Bad input, with its place and its cause."""


class Error(ValueError):
    """`cause` says what is wrong. `file`, `line` and `column` say where, if that is known."""

    def __init__(
        self,
        text: str,
        cause: str | None = None,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(text)
        self.cause, self.file, self.line, self.column = cause or text, file, line, column


class SpecError(Error):
    """A spec could not be loaded."""


class InputError(Error):
    """A question, a name, a value or a step was refused."""


class LogError(Error):
    """A log could not be read, or does not belong to the spec."""


class SaveError(Error):
    """A save could not be loaded."""
