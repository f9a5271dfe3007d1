"""Correct games get no finding about the picture, and a slip in one line is named at its line."""

import random
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image, ImageDraw

from gbakit import GBA
from gbakit.base.language import Message
from gbakit.checks import finding_pages
from gbakit.cli import main
from gbakit.program import Program

GAMES = Path(__file__).with_name("picture_games")
SKY = "(28 << BG_SCREENBLOCK_SHIFT) | 3"
# By game: some text, what replaces it, the finding, a part of its line, and a part of its words.
SLIPS = {
    "on_library": [
        ("bl      load_sprites @ lp", "", "unwritten-tiles", "sprite_add", "=paddle"),
        ("bl      load_tiles @ ls", "", "unwritten-tiles", "map_draw", "BG2 shows tile"),
        ("#0 @ skyblock", "#2", "unwritten-tiles", "@ bg2", "to charblock 2"),
        ("#0 @ skyblock", "#1", "unwritten-tiles", "@ bg2", "to charblock 1"),
        ("(1 << BG_CHARBLOCK_SHIFT)", "12", "unwritten-tiles", "@ bg1", "to charblock 1"),
        ("#1 @ brickblock", "#3", "asset-overwritten", "@ lk", "the text's font"),
        ("#29 @ clear", "#28", "asset-overwritten", "map_clear", "`sky_map`"),
        ("#29 @ clear", "#0", "asset-overwritten", "map_clear", "`sky_tiles`"),
        ("28 * SCREENBLOCK_BYTES", "28", "unwritten-map", "map_draw", "0x0600001c"),
        ("bl      map_draw", "", "unwritten-map", "@ bg2", "0x0600e000"),
        ("#29 @ put", "#30", "unwritten-map", "@ bg1", "screenblock 30"),
        ("#SKY_WIDTH", "#30", "map-layout", "map_draw", "SKY_WIDTH"),
        ("#SKY_HEIGHT", "#10", "copy-too-short", "map_draw", "640 of the 1,280"),
        (SKY, "(24 << 8) | 3", "map-over-tiles", "@ bg2", "screenblock 24"),
        (SKY, f"{SKY} | BG_64X32", "maps-overlap", "@ bg2", "4,096 bytes"),
        (SKY, f"{SKY} | BG_256_COLOURS", "colour-depth", "@ bg2", "clear bit 7"),
        (SKY, "28 << 8", "wholly-covered", "@ bg2", "BG1 (priority 1)"),
        ("(29 << BG_SCREENBLOCK_SHIFT)", "(31 << 8)", "maps-overlap", "@ bg1", "BG0"),
        ("BG0_ON |", "", "layer-off", "@ disp", "BG0_ON"),
        ("OBJ_ON |", "", "sprites-off", "@ disp", "OBJ_ON"),
        ("| OBJ_1D", "", "sprite-mapping", "@ disp", "set OBJ_1D"),
        ("=sky_map", "=sky_tiles", "map-layout", "map_draw", "the map is `sky_map`"),
        ("#TEXT_YELLOW", "#0", "wrong-bank", "text_print", "TEXT_WHITE"),
        ("ldrh    r2, [r2] @ bf", "mov r2, #BALL_FIRST_TILE", "wrong-bank", "sprite_add", "`ball`"),
        ("ldrh    r2, [r2] @ pf", "", "wrong-argument", "sprite_add", "paddle_frames"),
        ("=BALL_SHAPE", "=SPRITE_16X16", "sprite-shape", "sprite_add", "BALL_SHAPE"),
        ("[r2, #2] @ hf", "[r2]; add r2, #1", "sprite-shape", "sprite_add", "HERO_FRAME_TILES"),
        ("=REG_BG2HOFS", "=REG_BG3HOFS", "ignored-register", "strh    r6", "BG3 is neither"),
        ("=REG_BG2HOFS", "=REG_BG2X", "ignored-register", "strh    r6", "no matrix"),
        (
            "bl      text_init",
            "bl text_init; ldr r0, =REG_BG0CNT; mov r1, #0x1a00; strh r1, [r0] @ again",
            "unwritten-map",
            "@ again",
            "what text_init stored",
        ),
        ("strh    r1, [r0] @ disp", "", "nothing-displayed", "text_init", "never been set"),
    ],
    "by_hand": [
        ("#64", "#32", "copy-too-short", "bl      copy16", "64 of the 128"),
        ("0x84000000 + 32", "0x80000000 + 32", "copy-too-short", "stmia", "32 words"),
        ("=0x06010020", "=0x06010000", "unwritten-tiles", "[r5, #4]", "from tile 0"),
        ("=0x06000000", "=0x06004000", "unwritten-tiles", "strh    r1, [r0]", "charblock 1"),
        ("=0x0600f800", "=0x06000000", "asset-overwritten", "swi", "`bg_tiles`"),
        ("0x1f01", "0x0600f800", "address-as-number", "strh    r1, [r0]", "0x0600f800"),
        (
            "mov     r1, #1 @ tile",
            "ldr r1, =0x06010040",
            "address-as-number",
            "[r5, #4]",
            "number, 2",
        ),
        ("0x1f01", "0x0001", "map-over-tiles", "strh    r1, [r0]", "in use"),
        ("mov     r1, #1 @ tile", "ldr r1, =0x801", "wholly-covered", "[r5, #4]", "priority 1"),
        ("mov     r1, #1 @ tile", "ldr r1, =0x1001", "unwritten-colours", "[r5, #4]", "bank 1"),
        ("0x1140", "0x1142", "layer-not-in-mode", "@ disp", "only BG2, BG3"),
        ("0x1140", "0x1240", "layer-off", "@ disp", "BG1 is on in its place"),
        ("and     r1, r4, #0xff", "mov r1, r4", "field-overflow", "r1, [r5]", "y = -"),
        ("r1, lsr #23", "r1, asr #23", "field-overflow", "[r5, #2]", "x = -"),
        ("bl      copy16 @ oam", "", "oam-not-copied", "[r5, #2]", "never reaches"),
        (
            "bl      copy16 @ oam",
            "ldr r3, =0x040000d4; ldr r2, =0x84000100; stmia r3, {r0-r2}",
            "oam-not-copied",
            "stmia r3",
            "swap the two",
        ),
    ],
    "effects": [
        ("0x3541", "0x1541", "ignored-register", "0x04000040", "bit 13"),
        ("0x04000020, 0x80", "0x04000018, 0x80", "ignored-register", "0x04000018", "REG_BG2X"),
        ("0x0441", "0x0041", "ignored-register", "0x04000050", "to blend with"),
        ("0x0441", "0x0401", "ignored-register", "0x04000050", "no effect"),
        ("0x0441", "0x04c1", "ignored-register", "0x04000050", "REG_BLDY"),
        ("0x0441", "0x0440", "ignored-register", "0x04000050", "chosen to change"),
        ("put 0x04000052, 0x0808", "", "ignored-register", "0x04000050", "weights"),
        ("48, 0x3f", "48, 0x1f", "ignored-register", "0x04000050", "bit 5"),
        ("put 0x04000052", "put 0x0400004c, 3; put 0x04000052", "ignored-register", "4c", "mosaic"),
        ("0x10e0", "0x1010", "wholly-covered", "0x04000040", "a size"),
        ("48, 0x3f", "48, 0x2f", "wholly-covered", "0x04000048", "bit 4"),
        ("0x1c05", "0x1c11", "unwritten-tiles", "0x0400000c", "0 to 3"),
        ("0x01010101, 64", "0x00010001, 64", "map-layout", "0x0600e000", "halfwords"),
        ("0x10011001, 32", "0x10011001, 300", "map-layout", "0x0600f000", "30 by 20"),
        ("0x05000022", "0x05000020", "unwritten-colours", "0x05000020", "colour 0 is"),
        ("0x05000242", "0x05000042", "unwritten-colours", "0x05000042", "0x05000200"),
        ("0x04000026, 0x80", "0x04000026, 0", "empty-matrix", "0x04000026", "128, 0, 0, 0"),
        ("0x4000 + 100", "0x4200 + 100", "empty-matrix", "put 0x07000000", "number 1"),
        ("0x11111111, 32", "0x11111111, 8", "unwritten-tiles", "0x07000002", "takes 4 tiles"),
        ("0x11111111, 32", "0, 32", "transparent-tiles", "0x06010040", "only zeros"),
        ("0x0100 + 60", "0x2100 + 60", "colour-depth", "put 0x07000000", "clear bit 13"),
        ("0x0100 + 60", "0xc100 + 60", "field-overflow", "put 0x07000000", "shape 3"),
        ("0x0100 + 60", "0x0d00 + 60", "field-overflow", "put 0x07000000", "mode 3"),
        ("0x0100 + 60", "0x0900 + 60", "sprite-unseen", "put 0x07000000", "window"),
        ("0x0100 + 60", "0x0100 + 180", "sprite-unseen", "put 0x07000000", "y = 180"),
    ],
    "bitmap": [
        ("0x1444", "0x1044", "layer-off", "strh    r1, [r0]", "its bitmap is drawn"),
        ("0x1444", "0x1454", "layer-off", "strh    r1, [r0]", "shows page 1"),
        ("=0x06014000", "=0x06010000", "unwritten-tiles", "swi     0x0c", "at 0x06014000"),
        ("=0x84000000 + 9600", "=0x80000000 + 9600", "copy-too-short", "stmia", "`picture`"),
        ("=0x04000028", "=0x04000018", "ignored-register", "str     r1", "REG_BG2X"),
        ("ands    r1, r2", "", "field-overflow", "[r0, #2]", "x = -"),
    ],
}
WHOLE_PROGRAMS = {
    "lz77-not-vram-safe": "lz77-not-vram-safe",
    "sprite-tile-under-bitmap": "sprite-tile-under-bitmap",
    "sprites-not-hidden": "sprites-not-hidden",
    "sprites-over-line-budget": "too-many-sprites",
    "sprites-switched-off-again": "sprites-off",
}


def draw_sheet(path, width, height, frames, colour):
    picture = Image.new("RGBA", (width * frames, height))
    for frame in range(frames):
        box = frame * width, 0, (frame + 1) * width - 1, height - 1
        ImageDraw.Draw(picture).rounded_rectangle(box, 2, colour, (250, 250 - 40 * frame, 250))
    picture.save(path)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    shutil.copy(GAMES / "sheets.toml", folder / "assets.toml")
    draw_sheet(folder / "paddle.png", 32, 8, 1, "cyan")
    draw_sheet(folder / "ball.png", 8, 8, 1, "yellow")
    draw_sheet(folder / "hero.png", 16, 16, 4, "red")
    draw_sheet(folder / "bricks.png", 16, 8, 3, "green")
    sky, rng = Image.new("RGB", (256, 160), (10, 10, 60)), random.Random(1)
    for _ in range(25):
        x, y = rng.randrange(250), rng.randrange(150)
        ImageDraw.Draw(sky).ellipse((x, y, x + 5, y + 5), (120, 120, 200))
    sky.save(folder / "sky.png")
    return folder


@pytest.fixture
def edited(folder):
    def edited(game, *changes):
        text = (GAMES / f"{game}.s").read_text()
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new, 1)
        (folder / "game.s").write_text(text)
        return Program.load(folder / "game.s")

    return edited


@pytest.mark.parametrize("game", SLIPS)
def test_a_correct_game_gets_no_finding(edited, findings, game):
    program = edited(game)
    assert findings(program, 400) == findings(Program.from_rom(program.rom), 400) == []


@pytest.mark.parametrize(
    ("game", "slip"),
    [pytest.param(g, s, id=f"{g}: {s[0]} to {s[1]}") for g in SLIPS for s in SLIPS[g]],
)
def test_a_slip_is_named_within_a_second(edited, findings, game, slip):
    old, new, name, line, says = slip
    found = findings(edited(game, old, new), 60)
    print(*found, sep="\n")
    assert [one.name for one in found] == [name]
    assert found[0].place.path.name == "game.s" and line in found[0].place.text
    assert says in str(found[0]) and "?" not in str(found[0])
    assert all(
        isinstance(text, Message) for text in (found[0].message, found[0].effect, found[0].fix)
    )


@pytest.mark.parametrize("program", WHOLE_PROGRAMS)
def test_a_faulty_program_is_named_with_or_without_its_source(findings, program):
    loaded = Program.load(GAMES / f"{program}.s")
    found = findings(loaded, 60)
    assert {one.name for one in found} == {WHOLE_PROGRAMS[program]}
    assert all("<- here" in one.place.text for one in found)
    bare = findings(Program.from_rom(loaded.rom), 60)
    assert [one.place.address for one in bare] == [one.place.address for one in found]


def test_a_cells_number_is_no_map_entry(edited, findings):
    shared = "#1 @ brickblock", "#0", "(1 << BG_CHARBLOCK_SHIFT)", "0"
    assert findings(edited("on_library", *shared), 60) == []
    (found,) = findings(edited("on_library", *shared, "ldrh    r3, [r3]", "mov r3, #2"), 60)
    assert found.name == "map-layout" and "map_put" in found.place.text
    assert "`bricks_map`" in found.fix


def test_a_branch_into_the_library_is_named_before_its_callers(edited, findings):
    routines = """outer: b inner
.global inner
inner: cmp r0, #4096
    beq sprites_begin
    b sprite_add
main:"""
    slip = "bl      load_sprites @ lp", "", "bl      sprite_add", "bl outer", "main:", routines
    (found,) = findings(edited("on_library", *slip), 60)
    lines = [place.text.strip() for place in (found.place, *found.stack)]
    assert lines == ["b sprite_add", "outer: b inner", "bl outer"]


@pytest.mark.parametrize(
    ("game", "old", "new", "name", "line"),
    [
        ("starter", "MAP_SIZE * BG_64X32 | ", "", "map-layout", "strh    r1, [r0]"),
        ("starter", "=REG_BG1CNT", "=REG_BG0CNT", "map-over-tiles", "strh    r1, [r0]"),
        ("breakout", "BRICKS_BLOCK, 29", "BRICKS_BLOCK, 30", "asset-overwritten", "map_clear"),
    ],
)
def test_a_slip_in_a_new_project_is_named(tmp_path, findings, game, old, new, name, line):
    project = tmp_path / "game"
    assert CliRunner().invoke(main, ["new", str(project), "--from", game]).exit_code == 0
    (path,) = (one for one in project.glob("*.s") if old in one.read_text("utf-8"))
    before, after = path.read_text("utf-8").split(old)
    path.write_text(before + new + after, "utf-8")
    (found,) = findings(Program.load(project / f"{game}.s"), 60)
    assert (found.name, found.place.path.name) == (name, path.name)
    assert found.place.line == (before + after[: after.index(line)]).count("\n") + 1


def test_a_copy_of_oam_that_was_hidden_word_by_word_is_found(edited, findings):
    slip = "mov     r2, #0\n", "mov r2, #0x200\n", "bl      copy16 @ oam", ""
    assert [one.name for one in findings(edited("by_hand", *slip), 60)] == ["oam-not-copied"]


def test_every_page_has_a_program():
    names = {slip[2] for slips in SLIPS.values() for slip in slips} | {*WHOLE_PROGRAMS.values()}
    assert {page.name for page in finding_pages.by_kind()["picture"]} <= names


def test_a_layer_that_a_later_screen_switches_on_is_not_named(edited, findings):
    later = "ldr r0, =pressed; ldr r0, [r0]; tst r0, #KEY_START; beq 5f\n"
    later += "ldr r0, =REG_DISPCNT; ldr r1, =0x1740; strh r1, [r0]; 5: bl sprites_begin"
    program = edited("on_library", "BG1_ON |", "", "bl      sprites_begin", later)
    assert findings(program, 200) == []


def test_a_set_up_that_takes_its_time_is_not_named(edited, findings):
    wait = "mov r7, #15; 5: bl wait_vblank; subs r7, #1; bne 5b; ldr r0, =sky"
    early = "ldr r0, =REG_DISPCNT; ldr r1, =0x1740; strh r1, [r0]; bl text_init"
    program = edited("on_library", "bl      text_init", early, "ldr     r0, =sky", wait)
    assert findings(program, 200) == []


def test_a_finding_comes_again_after_going_back_and_changes_no_cycle(edited):
    program = edited("on_library", "bl      load_sprites @ lb", "")
    checked, unchecked = GBA(program), GBA(program, checks=False)
    checked.run(20)
    before = checked.snapshot()
    checked.run(40)
    found = checked.findings
    checked.restore(before)
    assert checked.findings == []
    for _ in range(40):
        checked.run(1)
    unchecked.run(60)
    assert checked.findings == found != []
    assert (checked.cycles, checked.registers) == (unchecked.cycles, unchecked.registers)


@pytest.mark.parametrize(("first", "names"), [(0, []), (7, ["lz77-not-vram-safe"])])
def test_lz77_is_named_only_if_a_byte_comes_out_wrong(assemble, findings, first, names):
    data = f"b .; .balign 4; packed: .byte 0x10, 20, 0, 0, 0x40, {first}, 0xf0, 0, 0, 0, 0, 0"
    program = assemble(f"adr r0, packed; mov r1, #0x06000000; bios 0x12; {data}")
    assert [one.name for one in findings(program, 5)] == names


SPRITE = """
put 0x04000000, 0x1040; put 0x05000202, 31; dma sheet, 0x06010020, 0x84000000 + 64
put 0x07000000, 50; put 0x07000002, 0x4000; {more}
b .; .ltorg; sheet: .fill 64, 4, 0x11111111"""


@pytest.mark.parametrize(
    ("more", "names"),
    [
        ("put 0x07000004, 5", []),
        ("put 0x07000004, 2", ["sprite-shape"]),
        ("put 0x07000004, 1; put 0x07000006, 0x100; put 0x0700001e, 0x100", []),
        ("put 0x07000004, 1; put 0x07000006, 0x80; put 0x0700001e, 0x80", ["ignored-register"]),
    ],
)
def test_a_sheet_and_a_matrix_written_by_hand(assemble, findings, more, names):
    assert [one.name for one in findings(assemble(SPRITE.format(more=more)), 60)] == names


def test_tiles_that_a_map_has_wiped_out(assemble, findings):
    program = assemble(
        """put 0x05000002, 31; ldr r0, =0x06000020; adr r1, tiles; mov r2, #8
        2: ldr r3, [r1], #4; str r3, [r0], #4; subs r2, #1; bne 2b
        mov r0, #0x06000000; mov r1, #0; mov r2, #512; 1: str r1, [r0], #4; subs r2, #1; bne 1b
        put 0x06000200, 1; put 0x04000008, 1; put 0x04000000, 0x100
        b .; .ltorg; tiles: .fill 8, 4, 0x11111111"""
    )
    assert [one.name for one in findings(program, 60)] == ["map-over-tiles"]


@pytest.mark.parametrize(("target", "names"), [(0x04000040, ["empty-matrix"]), (0x04000020, [])])
def test_a_matrix_may_change_on_each_line(edited, findings, target, names):
    dma = f"put 0x040000b0, 0x05000004, str; put 0x040000b4, {target}, str\n"
    dma += "put 0x040000b8, 0xa3400001, str\n2:"
    program = edited("effects", "0x04000026, 0x80", "0x04000026, 0", "2:", dma)
    assert [one.name for one in findings(program, 60)] == names


def test_a_program_that_has_ended_is_not_waited_for_to_fade_in(assemble, findings):
    program = assemble("put 0x04000000, 0x414; put 0x05000002, 31; put 0x06000000, 0x101; b .")
    assert [one.name for one in findings(program, 60)] == ["nothing-displayed"]


FILL = "ldr r0, ={}; ldr r1, ={}; ldr r2, ={}; 1: str r1, [r0], #4; subs r2, #1; bne 1b\n"
LAYER = FILL.format(0x06000020, 0x11111111, 8) + FILL.format(0x0600F800, 0x10001, 512)
LAYER += "put 0x05000002, 31\nput 0x04000008, 0x1f00\nput 0x04000000, 0x100\n"
ONE_SPRITE = FILL.format(0x06010000, 0x11111111, 32) + FILL.format(0x07000000, 0x200, 256)
ONE_SPRITE += "put 0x05000202, 31\nput 0x07000000, 40\nput 0x04000000, 0x1040\n"
PLACED = ONE_SPRITE + "put 0x07000004, 0\n"
TURNED = PLACED + "put 0x07000006, 256\nput 0x0700001e, 256\nput 0x07000000, 0x128\n"
BITMAP = FILL.format(0x06000000, 0x1F001F, 4000) + "put 0x04000000, 0x403\n"
AFFINE = FILL.format(0x06000040, 0x01010101, 16) + FILL.format(0x0600F800, 0x01010101, 64)
AFFINE += "put 0x05000002, 31\nput 0x0400000c, 0x1f80\nput 0x04000000, 0x402\n"
POLLS = "mov r0, #0x04000000; 2: ldrh r1, [r0, #6]; b 2b"


@pytest.mark.parametrize(
    ("start", "wrong", "right", "end", "name", "says"),
    [
        (LAYER, "0x04000008, 1", "0x04000008, 0x1f01", "b .", "unwritten-map", "screenblock 31"),
        (LAYER, "0x05000002, 31 << 16", "0x05000002, 9", "b .", "nothing-displayed", "stores 0"),
        (LAYER, "0x05000002, 31 << 16", "0x05000002, 9", POLLS, "nothing-displayed", "0x05000002"),
        (PLACED, "0x05000202, 0", "0x05000202, 9", POLLS, "nothing-displayed", "0x05000202"),
        (TURNED, "0x07000004, 0, str", "0x07000004, 0", "b .", "empty-matrix", "`strh`"),
        (ONE_SPRITE, "0x07000002, 0x4030", "0x07000004, 0", "b .", "unwritten-tiles", "tile 512"),
        (
            BITMAP,
            "0x04000020, 0; put 0x04000026, 0",
            "0x04000020, 128",
            "b .",
            "nothing-displayed",
            "scale",
        ),
        (
            AFFINE,
            "0x04000028, 9 << 16, str",
            "0x04000028, 9 << 8",
            POLLS,
            "nothing-displayed",
            "2304",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_the_store_that_spoils_a_picture_is_named(
    assemble, findings, start, wrong, right, end, name, says
):
    found = findings(assemble(f"{start}put {wrong} @ this\n{end}"), 60)
    assert [one.name for one in found] == [name]
    assert "@ this" in found[0].place.text and says in str(found[0])
    assert findings(assemble(f"{start}put {right}\n{end}"), 60) == []


def test_a_black_sprite_may_be_waiting_to_fade_in(assemble, findings):
    wait = "ldr r0, =0x04000130; 2: ldrh r1, [r0]; tst r1, #1; bne 2b; put 0x05000202, 31; b ."
    assert findings(assemble(f"{PLACED}put 0x05000202, 0; {wait}"), 60) == []


@pytest.mark.parametrize(
    "last",
    [LAYER + "{}; put 0x05000002, 0", AFFINE + "{}; put 0x0400002a, 9"],
    ids=["fade", "slide"],
)
def test_a_picture_that_was_shown_may_end_unseen(assemble, findings, last):
    wait = "ldr r0, =1000000; 2: subs r0, #1; bne 2b"
    assert findings(assemble(f"{last.format(wait)}; {POLLS}"), 400) == []
