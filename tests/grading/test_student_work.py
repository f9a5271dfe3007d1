"""Which of a student's files are built."""

import io
import os
import tarfile
import zipfile
from pathlib import Path

import pytest

from gbakit import kit
from gbakit.base.zip_files import zipped
from gbakit.course.variants import build_work
from gbakit.errors import ProgramError
from gbakit.grading import contents
from gbakit.grading.downloads import Submission, find_submissions
from gbakit.grading.rubric import Rubric
from gbakit.grading.student_work import whole_program


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            if isinstance(data, str):
                info.type, info.linkname, data = tarfile.SYMTYPE, data, b""
            info.size = len(data)
            tar.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


@pytest.fixture
def work_of(tmp_path):
    def work_of(submission, notes=None):
        if isinstance(submission, str):
            submission = Submission.of(tmp_path / submission)
        (scratch := tmp_path / "scratch").mkdir(exist_ok=True)
        found = contents.Contents(submission, scratch)
        return whole_program(
            found, "game.s", Rubric("", []), scratch, [] if notes is None else notes
        )

    return work_of


@pytest.mark.parametrize(
    ("files", "chosen", "note"),
    [
        ({"GAME.s": "a", "old/game.s": "b", "other.s": "main:"}, "GAME.s", "deeper in folders"),
        ({"mine.s": "main:", "keys.s": "read_keys:"}, "mine.s", ""),
        ({"mine.c": "int main(void) {}", "add.s": "add:"}, "mine.c", ""),
        ({"one.s": "main: a", "two.s": "main: b"}, "one.s", "only because it is first by name"),
        ({"a.s": "/*\nmain:\n*/", "b.s": "\ufeffx: main :"}, "b.s", ""),
        ({"a/Game.s": "a", "b/game.s": "b"}, "b/game.s", "its name was asked for"),
        ({"a/game.s": "same", "b/game.s": "same\r\n"}, "a/game.s", ""),
        ({"game.s": "a", "game (1).s": "b"}, "game.s", "its name was asked for"),
        ({"game-2.s": "a", "game (1).s": "b"}, "game-2.s", "named as an earlier copy"),
        ({"game.s.txt": "", "notes.txt": ""}, "game.s.txt", ""),
        ({"game.txt": "my notes", "mine.s": "main:"}, "mine.s", ""),
        ({"game.txt": "main:", "keys.s": ""}, "game.txt", ""),
        ({"Game.s-1.txt": "", "game-over.s": ""}, "Game.s-1.txt", ""),
        ({"mine.s": "main:", "hand-out.zip": zipped({"game.s": b""})}, "mine.s", "was not opened"),
        ({"notes.s": "", "work.ZIP": zipped({"w\\game.s": b""})}, "work.ZIP/w/game.s", ""),
        ({"a.zip": zipped({"b.tar.gz": tarred({"m.s": b""})})}, "a.zip/b.tar.gz/m.s", ""),
        (
            {"w.zip": zipped({"game.s": b"a"}), "w-1.zip": zipped({"game.s": b"b"})},
            "w-1.zip/game.s",
            "earlier copy",
        ),
        ({"keys.s": "", "bad.zip": "PK"}, "cannot unpack bad.zip: File is not a zip file", ""),
        ({"a.rar": "Rar!"}, "cannot unpack a.rar: only zip and tar.gz archives are opened", ""),
        ({"a.tgz": tarred({"game.s": "../other.s"})}, "there is no game.s, nor any other file", ""),
        ({"game.gba": ""}, "there is no game.s, and none of these can stand for it: game.gba", ""),
    ],
)
def test_the_main_source_is_chosen_and_the_reason_given(files, chosen, note, write, work_of):
    for name, text in files.items():
        write(f"ana/{name}", text)
    notes = []
    try:
        work = work_of("ana", notes)
        found = work.own[work.main].shown
        assert (work.folder / work.main).read_bytes() == work.own[work.main].data
    except ProgramError as error:
        found = str(error)
    assert found == chosen
    assert note in "".join(notes) and bool(note) == bool(notes)


def test_the_latest_uploads_are_built_under_their_first_names(write, work_of):
    game = '.include "start.s"\n.text\nmain: bl linked\n b .\n.include "words.inc"\n'
    linked = ".global linked\nlinked: bx lr\n"
    uploads = [
        ("game.s", "old"),
        ("words.inc", "old"),
        ("more.s", linked + "old"),
        ("game-1.s", game),
        ("words-1.inc", '.ascii "hers"'),
        ("more-1.s.txt", linked),
    ]
    files = {f"silvaana_7_{90 + n}_{name}": t.encode() for n, (name, t) in enumerate(uploads)}
    write("all.zip", zipped(files))
    notes = []
    work = work_of(find_submissions(Path("all.zip"))[0], notes)
    assert b"hers" in build_work(work.folder / work.main, confine=work.folder).rom
    assert len(notes) == 3 and all("uploaded later" in note for note in notes)


def test_a_file_that_is_included_by_its_own_name_is_no_copy(write, work_of):
    write("ana/game.s", 'main:\n.include "text.s"\n.include "levels.s"\n')
    write("ana/levels.s", '.include "text-1.s"\n')
    write("ana/text-1.s", "")
    work = work_of("ana")
    assert (work.folder.name, sorted(work.own)) == ("ana", ["game.s", "levels.s", "text-1.s"])


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_archive_stays_in_its_folder_and_under_the_limit(pack, write, work_of, monkeypatch):
    suffix = ".zip" if pack is zipped else ".tar.gz"
    for name in ("../game.s", "..\\..\\game.s", "/game.s"):
        write(f"a{suffix}", pack({name: b" " * 5000}))
        work = work_of(f"a{suffix}")
        assert (work.main, work.folder.parent.name) == ("game.s", "scratch")
    monkeypatch.setattr(contents, "MOST_BYTES", 9999)
    write(f"two/a{suffix}", pack({"a.s": b" " * 5000}))
    write(f"two/b{suffix}", pack({"b.s": b" " * 5000}))
    with pytest.raises(ProgramError, match="a submission can have"):
        work_of("two")


def test_the_limits_hold_for_each_student_of_a_download(write, work_of, zip_of, monkeypatch):
    monkeypatch.setattr(contents, "MOST_BYTES", 9999)
    monkeypatch.setattr(contents, "MOST_FILES", 5)
    many = {f"many/{number}.s": "" for number in range(6)}
    write("all.zip", zip_of({"big/game.s": " " * 10000, "fine/game.s": " " * 9000} | many))
    big, fine, many = find_submissions(Path("all.zip"))
    assert work_of(fine).main == "game.s"
    for each in (big, many):
        with pytest.raises(ProgramError, match="a submission can have"):
            work_of(each)
    write("other.zip", zip_of({"a.s": "", "b.s": ""}, zipfile.ZIP_BZIP2))
    with pytest.raises(ProgramError, match="not Deflate"):
        work_of(find_submissions(Path("other.zip"))[0])


@pytest.mark.parametrize(
    "stored", ["ação".encode("cp850"), "ação".encode(), "ac\u0327a\u0303o".encode()]
)
def test_accents_in_a_zip_are_read_as_they_were_meant(stored, write, work_of, zip_of):
    stand_in = "x" * len(stored)
    files = {
        "game.s": kit.program("minijogo").read_text("utf-8")
        + '.section .rodata\n.include "ação.s"',
        f"{stand_in}.s": '.ascii "hers"',
    }
    write("a.zip", zip_of(files).replace(stand_in.encode(), stored))
    work = work_of("a.zip")
    assert b"hers" in build_work(work.folder / work.main, confine=work.folder).rom


if os.name == "posix":

    def test_links_are_not_followed(tmp_path, write, work_of):
        write("first/game.s", "")
        (tmp_path / "second").mkdir()
        (tmp_path / "second/game.s").symlink_to(tmp_path / "first/game.s")
        (tmp_path / "third").symlink_to(tmp_path / "first")
        for name in ("second", "third"):
            with pytest.raises(ProgramError, match="links are not followed"):
                work_of(name)
