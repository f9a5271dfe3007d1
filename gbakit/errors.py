"""The errors that gbakit reports to its users, each with its exit code."""


class GbakitError(Exception):
    """An error whose message is for the user; the command line shows no traceback for it."""

    exit_code = 2


class InputError(GbakitError):
    """The call or an input file is unusable."""


class NotEmulatedError(GbakitError):
    """The program may be right, but it uses something that this console does not have."""


class ProgramError(GbakitError):
    """The user's program is at fault."""

    exit_code = 1


class WaitError(ProgramError):
    """A bounded wait or call reached its bound."""
