"""The chapters of the course and their exercises, found by their folders."""

from dataclasses import dataclass
from pathlib import Path

from gbakit import kit
from gbakit.base.language import tr
from gbakit.base.text import closest
from gbakit.course.exercise import Exercise, load_exercise
from gbakit.errors import InputError


@dataclass(frozen=True)
class Chapter:
    """The chapter of the program whose main file is `source`."""

    source: Path

    @classmethod
    def named(cls, name: str) -> "Chapter":
        """The chapter with this program name, folder name or number."""
        return cls(kit.program(name))

    @property
    def key(self) -> str:
        """The name of its folders, such as "08-minijogo"."""
        return self.source.parent.name

    @property
    def number(self) -> str:
        """Such as "8" or "9a"."""
        return kit.chapter_number(self.key)

    @property
    def text_folder(self) -> Path:
        return book_folder() / self.key

    def page(self, language: str) -> Path:
        return self.text_folder / f"{language}.md"

    def exercises(self) -> list[Exercise]:
        paths = (self.source.parent / "exercises").glob("*.toml")
        return [load_exercise(path, self.source) for path in sorted(paths)]


def book_folder() -> Path:
    return kit.root() / "chapters"


def chapters() -> list[Chapter]:
    return [Chapter(source) for source in kit.programs().values()]


def exercises() -> list[Exercise]:
    """Every exercise, in the order of the course."""
    return [exercise for chapter in chapters() for exercise in chapter.exercises()]


def find_exercises(name: str) -> list[Exercise]:
    """A chapter's exercises ("square", "7"), or one of them ("square/2-run", "7/2", "9a.2")."""
    chapter, _, wanted = name.lower().replace("\\", "/").replace(".", "/").strip("/").partition("/")
    known = Chapter.named(chapter).exercises()
    found = [e for e in known if wanted in ("", e.slug, *e.slug.split("-", 1))]
    if not found:
        names = [exercise.name for exercise in known]
        if guess := closest(name, names):
            message = tr(
                "there is no exercise {name!r}. Did you mean {guess}? See: gbakit learn list",
                name=name,
                guess=guess,
            )
        else:
            message = tr("there is no exercise {name!r}. See: gbakit learn list", name=name)
        raise InputError(message, name="unknown-exercise")
    return found
