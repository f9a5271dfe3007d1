"""The user's language, and sentences as data: an English template with its arguments.

    tr("cannot read {path}", path=path)
    tr_n("{count} frame was dropped", "{count} frames were dropped", count)

A template is a whole sentence for `str.format`, so a literal brace is doubled. It is also the key
of its translation in gbakit/translations/. docs/architecture.md says how to update those.
"""

import functools
import locale
import os
import string
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from gettext import NullTranslations

LANGUAGES = ("en", "pt")
VARIABLE = "GBAKIT_LANG"
PORTUGUESE_CATALOGUES = Path(__file__).parent.parent / "translations" / "pt_BR"
#: Its plural rule makes 0 plural, as people say it.
PO_HEADER = """\
msgid ""
msgstr ""
"Language: pt_BR\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\\n"

"""

_VARIABLES = (VARIABLE, "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")


def current_language() -> str:
    """ "en" or "pt": GBAKIT_LANG's, or else the system's."""
    chosen = next(filter(None, map(os.environ.get, _VARIABLES)), None)
    # Windows sets none of these, and calls the locale "Portuguese_Brazil".
    name = chosen or locale.setlocale(locale.LC_CTYPE)
    return "pt" if name.lower().startswith(("pt", "portug")) else "en"


@contextmanager
def using_language(language: str) -> Iterator[None]:
    """Speak this language for a while, in this process and in those that it starts."""
    before = os.environ.get(VARIABLE)
    os.environ[VARIABLE] = language
    try:
        yield
    finally:
        if before is None:
            del os.environ[VARIABLE]
        else:
            os.environ[VARIABLE] = before


def format_number(value: object, spec: str) -> str:
    """`format`, but in Portuguese 1,234.5 is 1.234,5. Templates format their numbers so too."""
    text = format(value, spec)
    is_local = spec and isinstance(value, Real) and current_language() == "pt"
    return text.translate(str.maketrans(",.", ".,")) if is_local else text


class _Formatter(string.Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        return format_number(value, format_spec)


class Message(str):
    """A sentence in the language of the moment it was made, which still knows its parts."""

    template: str
    plural_template: str
    arguments: Mapping[str, Any]

    def __new__(cls, template: str, arguments: Mapping[str, Any], plural: str = "") -> Self:
        if current_language() == "en":  # which spares importing gettext
            text = plural if plural and arguments["count"] != 1 else template
        elif plural:
            text = catalogue().ngettext(template, plural, arguments["count"])
        else:
            text = catalogue().gettext(template)
        message = super().__new__(cls, _Formatter().vformat(text, (), arguments))
        message.template, message.arguments, message.plural_template = template, arguments, plural
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled message is put into the language of the process that reads it."""
        return Message, (self.template, self.arguments, self.plural_template)


def tr(template: str, /, **arguments: object) -> Message:
    """A sentence in the user's language."""
    return Message(template, arguments)


def tr_n(singular: str, plural: str, count: int, /, **arguments: object) -> Message:
    """A sentence whose form depends on `{count}`."""
    return Message(singular, {"count": count, **arguments}, plural)


def tr_later(template: str) -> str:
    """Marks a template in a table or a constant. Give it to `tr` when it is to be shown."""
    return template


def translated_page(page: Path) -> Path:
    """A Markdown page in the user's language: the one in `pt/` beside it, if there is one."""
    translation = page.parent / current_language() / page.name
    return translation if translation.is_file() else page


def arguments_as_json(text: str) -> dict[str, object]:
    """The arguments of a message as JSON's numbers and strings. Plain text has none."""
    arguments = text.arguments if isinstance(text, Message) else {}
    return {k: v if isinstance(v, int | float) else str(v) for k, v in arguments.items()}


def catalogue() -> "NullTranslations":
    """The translations into the user's language."""
    return _catalogue(current_language())


@functools.cache
def _catalogue(language: str) -> "NullTranslations":
    import gettext

    if language == "en":
        return gettext.NullTranslations()

    import hashlib
    import io

    from gbakit.base import cache

    sources = [path.read_bytes() for path in sorted(PORTUGUESE_CATALOGUES.glob("*.po"))]
    name = f"translations/{language}-{hashlib.sha256(b''.join(sources)).hexdigest()[:24]}.mo"
    compiled = cache.read(name)
    if compiled is None:
        compiled = _compile(sources)
        with using_language("en"):  # a failure to write is worded, though never shown
            cache.write(name, compiled)
    return gettext.GNUTranslations(io.BytesIO(compiled))


def _compile(sources: list[bytes]) -> bytes:
    """.po files as one .mo file."""
    import io

    from babel.messages import mofile, pofile

    merged = pofile.read_po(io.StringIO(PO_HEADER))
    for source in sources:
        for message in pofile.read_po(io.BytesIO(source)):
            merged[message.id] = message
    compiled = io.BytesIO()
    mofile.write_mo(compiled, merged)
    return compiled.getvalue()
