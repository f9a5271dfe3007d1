"""The templates, their words in the current language, and the style sheet and scripts."""

from functools import cache
from pathlib import Path

from gbakit.base.html_templates import templates_of
from gbakit.base.language import current_language, tr
from gbakit.website import player

#: Each language's tag in HTML, and its own name.
LANGUAGE_LABELS = {"en": ("en", "English"), "pt": ("pt-BR", "Português")}


def static_files(*names: str) -> dict[str, bytes]:
    return {f"static/{n}": (Path(__file__).with_name("static") / n).read_bytes() for n in names}


def rendered(template: str, **values: object) -> bytes:
    language = current_language()
    shared = {"language": language, "languages": LANGUAGE_LABELS, "words": _words(language)}
    return templates_of(__package__).get_template(template).render(shared | values).encode()


@cache
def _words(_language: str) -> dict[str, str]:
    return {
        "search": tr("Search"),
        "nothing_found": tr("No page has all of those words."),
        "needs_scripts": tr("This needs JavaScript."),
        "on_this_page": tr("On this page"),
        "skip": tr("Skip to the text"),
        "untranslated": tr("This page is only in English."),
        "credit": tr(
            "The text of the course, and its Portuguese, were written by a language model."
        ),
        "play": tr("Play here"),
        "loading": tr("Loading…"),
        "failed": tr("The player did not start. Download the ROM, and open it in an emulator."),
        "no_player": tr("This page has no player. Download the ROM, and open it in an emulator."),
        "keys": tr(
            "Keys: arrows, X for A, Z for B, A for L, S for R, "
            "Enter for Start, Backspace for Select."
        ),
        "rom": tr("Download the ROM"),
        "hand_out": tr("Download the hand-out"),
        "hand_in": tr("Files to hand in:"),
        "player": tr("Player: EmulatorJS {version} with mGBA.", version=player.VERSION),
        "licence": tr("Licence"),
        "source": tr("Source code"),
        "up": tr("Up"),
        "down": tr("Down"),
        "left": tr("Left"),
        "right": tr("Right"),
    }
