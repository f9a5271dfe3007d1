"""A chapter that stops being true is noticed, and one command mends it."""

import json
import shutil
from functools import partial

import pytest

from gbakit import kit

PAGE = """\
# 1. Hello

<!-- picture: hello.play "the screen is sky blue" -->
![Blue](blue.png)

<!-- listing: hello.s forever -->

<!-- exercises -->

<!-- links -->
"""


@pytest.fixture
def book(chapters, tmp_path, monkeypatch):
    """A kit with one freshly written chapter."""
    for name in ("asm/01-hello", "asm/lib", "asm/starter"):
        shutil.copytree(kit.root() / name, tmp_path / name)
    for name in ("gba.ld", "rom.py"):
        shutil.copy(kit.root() / name, tmp_path)
    monkeypatch.setattr(kit, "root", lambda: tmp_path)
    for folder, text in (("01-hello", PAGE), ("reference", "# Olá, `you`\n")):
        (tmp_path / "chapters" / folder).mkdir(parents=True)
        for language in ("en", "pt"):
            (tmp_path / "chapters" / folder / f"{language}.md").write_text(text, "utf-8")
    (tmp_path / "chapters/README.md").write_text("[Hi](01-hello/en.md) [Oi](01-hello/pt.md)\n")
    assert chapters().exit_code == 0
    return tmp_path


@pytest.fixture
def chapters(cli):
    return partial(cli, "chapters")


def change(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def test_a_refresh_fills_in_the_directives_and_then_has_nothing_to_do(chapters, book):
    text = (book / "chapters/01-hello/pt.md").read_text("utf-8")
    assert "```asm\nforever:\n    b       forever" in text
    assert "### Exercício 1: Pinte de vermelho" in text
    assert chapters().output == ""


@pytest.mark.parametrize(
    ("files", "old", "new", "stale"),
    [
        (["hello.s"], "nothing to return to", "no way out", "en.md:6: listing"),
        (["hello.s", "hello.play"], "0x7e8a", "0x7e8b", "blue.png"),
        (["exercises/1-red.toml"], "Paint it red", "Redden it", "exercises"),
    ],
)
def test_a_change_to_the_program_makes_the_text_stale(chapters, book, files, old, new, stale):
    page = book / "chapters/01-hello/en.md"
    before = page.read_bytes()
    for file in files:
        change(book / "asm/01-hello" / file, old, new)
    result = chapters("--check")
    assert result.exit_code == 1
    assert f"{stale} is stale" in result.output
    assert page.read_bytes() == before
    assert chapters("hello").exit_code == chapters("--check").exit_code == 0


@pytest.mark.parametrize(
    ("addition", "fault"),
    [
        ("[next](../02-none/en.md)", "there is no ../02-none/en.md"),
        ("| a |\n|---|\n| [x](../reference/en.md#olá) |", "has no heading #olá"),
        ("```asm\n    nop\n```", "needs a listing directive"),
        ("<!-- listing: hello.s nowhere -->", "there is no label nowhere"),
        ('<!-- picture: hello.play "no such" -->\n![x](x.png)', 'no scenario "no such"'),
        (
            '<!-- picture: check.play "the screen is red" in 1-red/starter -->\n![x](x.png)',
            "does not pass",
        ),
    ],
)
def test_a_fault_is_reported_with_its_place(chapters, book, addition, fault):
    good = "[fine](../reference/en.md#olá-you)\n\n<!-- sketch -->\n```asm\n    nop\n```"
    change(
        book / "chapters/01-hello/en.md", "# 1. Hello\n", f"# 1. Hello\n\n{good}\n\n{addition}\n"
    )
    result = chapters()
    assert result.exit_code == 1
    first = result.stderr.splitlines()[0]
    assert first.startswith("01-hello/en.md:") and fault in first


def test_a_picture_that_no_run_makes_is_a_fault(chapters, book):
    shutil.copy(book / "chapters/01-hello/blue.png", book / "chapters/01-hello/drawn.png")
    assert "drawn.png: no directive makes this picture" in chapters("--check").stderr


def test_each_page_shows_what_a_command_prints_in_its_language(chapters, book):
    for language in ("en", "pt"):
        page = book / f"chapters/01-hello/{language}.md"
        change(page, "<!-- links", "<!-- output: gbakit learn list 1 -->\n\n<!-- links")
    assert chapters().exit_code == 0
    assert "hello/1-red  " in (english := page.with_stem("en").read_text("utf-8"))
    assert " done.\n```" in english and " concluídos.\n```" in page.read_text("utf-8")


def test_a_chapter_with_a_letter_stands_between_two_numbers(chapters, book, cli, monkeypatch):
    for key in ("10-ten", "09b-second", "09-nine", "09a-first"):
        name = key.partition("-")[2]
        folder = shutil.copytree(book / "asm/01-hello", book / "asm" / key)
        for suffix in (".s", ".play"):
            (folder / f"hello{suffix}").rename(folder / f"{name}{suffix}")
        (book / "chapters" / key).mkdir()
        for language in ("en", "pt"):
            (book / "chapters" / key / f"{language}.md").write_text("<!-- links -->\n")
            with (book / "chapters/README.md").open("a") as contents:
                contents.write(f"[{name}]({key}/{language}.md)\n")
    assert list(kit.programs()) == ["hello", "nine", "first", "second", "ten"]
    names = ("9", "9a", "9A", "09a", "09a-first", "9b", "10")
    assert [kit.program(name).stem for name in names] == ["nine", *["first"] * 4, "second", "ten"]

    assert chapters().exit_code == 0
    links = (book / "chapters/09b-second/pt.md").read_text("utf-8")
    assert "[← first](../09a-first/pt.md)" in links and "[ten →](../10-ten/pt.md)" in links
    assert "[Referência](../reference/pt.md)" in links
    assert "[first →]" in (book / "chapters/09-nine/en.md").read_text("utf-8")

    monkeypatch.chdir(book)
    assert "FAIL  the screen is red" in cli("learn", "check", "9a/1").output
    assert (book / "gbakit-course/09a-first/1-red/first.s").is_file()
    assert cli("new", "mine", "--from", "9b").exit_code == 0 and (book / "mine/second.s").is_file()
    assert cli("roms", "-o", "roms").exit_code == 0
    listed = json.loads((book / "roms/manifest.json").read_text())["files"]
    assert list(listed)[4:6] == ["first.gba", "09a-first.zip"]
