"""Every file of the course's site, in both languages."""

import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup
from PIL import Image

from gbakit.base.files import read_text
from gbakit.base.language import LANGUAGES, current_language, tr, using_language
from gbakit.base.zip_files import zipped
from gbakit.course.assignment import Assignment
from gbakit.course.catalog import Chapter
from gbakit.toolchain.release import release_files
from gbakit.website import outline, theme
from gbakit.website.game_page import Game, game_files
from gbakit.website.linking import Linker, relative_url
from gbakit.website.outline import WebPage

# The title, and the picture that follows it.
_OPENING = re.compile(r"(.*?</h1>\s*)(?:<p>(<img [^>]*>)</p>)?(.*)", re.DOTALL)
_FIRST_PICTURE = re.compile(r"!\[[^\]]*\]\(([^)]+)\)")


class Site(NamedTuple):
    """`warnings` tell of the links in assignments that were left out."""

    files: dict[str, bytes]
    warnings: list[str]


def course_site(player: Mapping[str, bytes], assignments: Sequence[Assignment] = ()) -> Site:
    """`player` is `player_files()`, or empty. The assignments must have been proved."""
    pages = {}
    for language in LANGUAGES:
        with using_language(language):
            pages[language] = outline.web_pages(assignments)
    files = {f"downloads/{name}": data for name, data in release_files()}
    games = {}
    for chapter in (page.chapter for page in pages["en"] if page.chapter):
        name = chapter.source.stem
        game = Game(name, f"downloads/{name}.gba", bool(player), f"downloads/{chapter.key}.zip")
        files |= game_files(game, files[game.rom]) | _thumbnail(chapter)
        games[chapter] = game
    linker = Linker(pages)
    for language in LANGUAGES:
        with using_language(language):
            files |= _language_files(pages[language], games, linker, files)
    with using_language("en"):
        files["index.html"] = theme.rendered("languages.html", root="", title="gbakit")
    files |= linker.files | dict(player) | theme.static_files("site.css", "game.js", "search.js")
    warnings = [
        tr(
            "{assignment}: the link to {path} was left out. To publish it, list it in `give`.",
            assignment=page.assignment.slug,
            path=path,
        )
        for page, path in linker.left_out
        if page.assignment
    ]
    return Site(files, list(dict.fromkeys(warnings)))


def _language_files(
    pages: Sequence[WebPage],
    games: Mapping[Chapter, Game],
    linker: Linker,
    shared: Mapping[str, bytes],
) -> dict[str, bytes]:
    language = current_language()
    titles = {page.name: page.article.title for page in pages}
    tabs = (outline.HOME, outline.ASSIGNMENTS, outline.REFERENCE, outline.MANUAL, outline.FINDINGS)
    cards = [
        (page, _thumbnail_name(page.chapter) if _thumbnail_name(page.chapter) in shared else "")
        for page in pages
        if page.chapter
    ]
    index = json.dumps(list(_search_entries(pages)), ensure_ascii=False, separators=(",", ":"))
    files = {f"{language}/search-index.js": f"const gbakitSections = {index};\n".encode()}
    for page in pages:
        name = f"{language}/{page.name}"
        html = linker.html(page, language)
        opening = _OPENING.match(html) if page.chapter else None
        heading, picture, text = opening.groups("") if opening else ("", "", html)
        hand_out = ""
        if page.assignment:
            hand_out = f"{name.removesuffix('.html')}.zip"
            folder = Path(page.name).stem
            files[hand_out] = zipped({f"{folder}/{n}": d for n, d in page.hand_out.items()})
        siblings = [p for p in pages if p.index == page.index and p.name != page.index]
        files[name] = theme.rendered(
            "course_page.html",
            root="../" * name.count("/"),
            title=page.article.title,
            page=page,
            heading=Markup(heading),
            picture=Markup(picture),
            text=Markup(text),
            game=games[page.chapter] if page.chapter else None,
            hand_out=hand_out and relative_url(hand_out, name),
            tabs={tab: titles[tab] for tab in tabs if tab in titles},
            siblings=siblings,
            cards=cards if page.name == outline.HOME else [],
            is_search=page.name == outline.SEARCH,
        )
    return files


def _search_entries(pages: Sequence[WebPage]) -> Iterator[tuple[str, str, str, str]]:
    """The address, page title, heading and text of each section."""
    for page in pages:
        if page.name != page.index:
            for at, section in enumerate(page.article.sections):
                url = quote(page.name) + (f"#{quote(section.anchor)}" if at else "")
                text = " ".join(" ".join(section.texts).split())
                yield url, page.article.title, section.title if at else "", text


def _thumbnail_name(chapter: Chapter) -> str:
    return f"thumbnails/{chapter.key}.png"


def _thumbnail(chapter: Chapter) -> dict[str, bytes]:
    """A still of the chapter's first picture, since a page full of GIFs is hard to read."""
    found = _FIRST_PICTURE.search(read_text(chapter.page("en")))
    if not found or not (path := chapter.text_folder / found[1]).is_file():
        return {}
    still = io.BytesIO()
    with Image.open(path) as picture:
        picture.seek(getattr(picture, "n_frames", 1) // 2)
        picture.convert("RGB").save(still, "PNG")
    return {_thumbnail_name(chapter): still.getvalue()}
