"""What is missing counts once no code is left that could supply it, and not before."""

import pytest

from gbakit import GBA


def fill(address, value, words):
    loop = "1: str r1, [r0], #4; subs r2, #1; bne 1b"
    return f"ldr r0, ={address}; ldr r1, ={value}; ldr r2, ={words}; {loop}"


def lines(*parts):
    return "\n".join(parts)


FRONT_TILE, FRONT_MAP = fill(0x06004020, 0x110011, 8), fill(0x0600F800, 0x10001, 512)
BACK_MAP = fill(0x0600F000, 0x10001, 512)
LAYERS = lines(
    "put 0x05000002, 31; put 0x05000004, 992",
    fill(0x06000020, 0x22222222, 8),
    FRONT_TILE,
    BACK_MAP,
    FRONT_MAP,
    "put 0x04000008, 0x1f05",
    "put 0x0400000a, 0x1e02",
    "put 0x04000000, 0x300",
)
HIDE, SECOND_TILE = fill(0x07000000, 0x200, 256), fill(0x06010040, 0x11111111, 8)
FIRST = "put 0x07000000, 40; put 0x07000004, 1"
SPRITES = lines(
    HIDE,
    "put 0x05000202, 31",
    fill(0x06010020, 0x11111111, 8),
    SECOND_TILE,
    FIRST,
    "put 0x07000008, 60",
    "put 0x0700000c, 2",
    "put 0x04000000, 0x1040",
)
ONE_SPRITE = SPRITES.replace("put 0x07000008, 60\nput 0x0700000c, 2", "")
TURNED = lines(SPRITES, "put 0x07000006, 256; put 0x0700001e, 256", "put 0x07000000, 0x128")
BITMAP = lines(
    fill(0x06000000, 0x1F001F, 4000), "put 0x0400002c, 8 << 8, str", "put 1 << 26, 0x403"
)
AFFINE = lines(
    "put 0x05000002, 31",
    fill(0x06000040, 0x01010101, 16),
    fill(0x0600F800, 0x01010101, 512),
    "put 0x0400000c, 0x1f80",
    "put 0x04000000, 0x402",
)
ON_BG2 = LAYERS.replace("0x04000008", "0x0400000c").replace("0x300", "0x400")
ON_BG2 = ON_BG2.replace("put 0x0400000a, 0x1e02", "")
SHORT_COPY = "ldr r0, =0x05000002; adr r1, main; ldrh r3, [r1]; strh r3, [r0], #2"
ALL_TILE_0 = lines(
    "put 0x05000002, 31; put 0x04000008, 0x1f00; put 0x04000000, 0x100",
    "put 0x06000000, 0x11",
    fill(0x0600F800, 0, 512),
)
NOTE = "put 0x0400006c, 0x8600"
TONE = lines(
    "put 0x04000084, 0x80; put 0x04000080, 0x2277; put 0x04000068, 0xf080", NOTE, "after 3"
)
SAMPLE = lines(
    "put 0x04000084, 0x80; put 0x04000082, 0xb04; put 0x04000100, 0x80fc00, str",
    "put 0x040000bc, 0x06000000, str; put 0x040000c0, 0x040000a0, str",
    "put 0x040000c6, 0xb640",
)
TIMER = "put 0x04000108, 5\nput 0x0400010a, 0x83\nldr r0, =0x04000108; ldrh r0, [r0]"
# A loop that stores, as a game's does. `{}` runs while A is held.
LOOP = """
9:  vblank; put 0x03000000, 1
    ldr r0, =0x04000130; ldrh r0, [r0]; tst r0, #1; bne 9b
    {}
    b 9b
"""
# A program, a part of it, what replaces that, the finding, a part of its line and of its words,
# and what would put it right later.
SLIPS = [
    (LAYERS, FRONT_TILE, "", "unwritten-tiles", FRONT_MAP, "tile 1", FRONT_TILE),
    (LAYERS, FRONT_MAP, "", "unwritten-map", "0x1f05", "0x0600f800", FRONT_MAP),
    (LAYERS, FRONT_TILE, fill(0x06004020, 0, 8), "transparent-tiles", "=0;", "zeros", FRONT_TILE),
    (LAYERS, FRONT_MAP, fill(0x0600F800, 0, 512), "transparent-tiles", "=0;", "map", FRONT_MAP),
    (LAYERS, FRONT_MAP, "put 0x0600fe40, 1", "map-layout", "fe40", "row 25", "put 0x04000012, 80"),
    (LAYERS, "0x300", "0x300; put 0x04000050, 0xc1; put 0x04000054, 16", "wholly-covered", "54, 16",
     "fades", "put 0x04000054, 0"),
    (LAYERS, "0x300", f"0x300\n{fill(0x05000000, 0, 128)}", "asset-overwritten", "=128", "clear",
     ""),
    (LAYERS, "0x0400000a", "0x04000008", "map-over-tiles", "0x1e02", "set twice", ""),
    (LAYERS, "0x05000004", "0x05000204", "unwritten-colours", "0x05000204", "colour 2", ""),
    (LAYERS, "put 0x04000000", "put 0x04000004", "nothing-displayed", "0x300", "0x04000004", ""),
    (LAYERS.replace(BACK_MAP, fill(0x0600F000, 0x10001, 1024)), "0x1e02", "0x5e02", "maps-overlap",
     "0x5e02", "4,096", ""),
    (LAYERS, "put 0x05000002, 31; put 0x05000004, 992", SHORT_COPY, "unwritten-colours", "#2",
     "its count", ""),
    (ALL_TILE_0, "put 0x06000000, 0x11", "", "unwritten-tiles", "=0;", "tile 0", "put 6 << 24, 1"),
    (AFFINE, str(0x06000040), str(0x06000020), "unwritten-tiles", "=16;", "middle of a tile", ""),
    (AFFINE.replace("0x0400000c", "0x0400000e").replace("0x402", "0x802"), "0x802", "0x1801",
     "layer-not-in-mode", "0x1801", "BG3", ""),
    (LAYERS, "0x1e02", "0x1e02; put 0x04000008, 0x5c05; put 0x0600e000, 1; put 0x04000010, 99",
     "unwritten-map", "0x5c05", "screenblock 29", "put 0x0600e800, 1"),
    (AFFINE, fill(0x0600F800, 0x01010101, 512), fill(0x0600F800, 0x20012001, 512), "map-layout",
     "=512", "in halfwords", ""),
    (TURNED, "6, 256; put 0x0700001e, 256", "6, 0x4000; put 0x0700001e, 0x4000", "sprite-unseen",
     "0x4000", "to a dot", ""),
    (SPRITES, "8, 60", "8, 0x83c", "sprite-unseen", "0x83c", "window", ""),
    (ON_BG2, "0x400\n", "0x402\n", "map-layout", "0x402", "choose Mode 0", ""),
    (AFFINE, "0x402", "0x400", "map-layout", "0, 0x400", "choose Mode 2", ""),
    (BITMAP, "8 << 8", "8 << 16", "nothing-displayed", "8 << 16", "2048", "put 0x0400002e, 0"),
    (SPRITES, "8, 60", "8, 170", "sprite-unseen", "170", "y = 170", "put 0x07000008, 60"),
    (SPRITES, SECOND_TILE, fill(0x06010040, 0, 8), "transparent-tiles", "=0;", "zeros",
     SECOND_TILE),
    (ONE_SPRITE, FIRST, f"{FIRST}\n{HIDE} @ late", "sprite-unseen", "@ late", "first", FIRST),
    (TONE, "after 3", f"after 3\nput 0x04000084, 0\n{NOTE}", "never-heard", "84, 0", "chip is off",
     "put 0x04000084, 0x80"),
    (TONE, "after 3", f"after 3\nput 0x04000080, 0x1177\n{NOTE}", "never-heard", "0x1177",
     "speaker", "put 0x04000080, 0x2277"),
    (SAMPLE, "0xb640", "0x3640", "dma-not-started", "0x3640", "DMA_ON", "put 0x040000c6, 0xb640"),
    (TIMER, "0x83", "3", "timer-not-started", "10a, 3", "TIMER_ON", "put 0x0400010a, 0x83"),
]  # fmt: skip


def slips(only_mendable=False):
    chosen = [slip for slip in SLIPS if slip[-1] or not only_mendable]
    return pytest.mark.parametrize("slip", chosen, ids=lambda slip: f"{slip[3]}-{slip[5]}")


def broken(slip):
    program, old, new = slip[:3]
    assert old in f"{program}\n"
    return f"{program}\n".replace(old, new, 1)


@pytest.mark.parametrize("program", list(dict.fromkeys(slip[0] for slip in SLIPS)), ids=len)
def test_the_unbroken_program_gets_no_finding(assemble, findings, program):
    assert findings(assemble(program + LOOP.format(""))) == []


@pytest.mark.parametrize(("mask", "names"), [(511, ["unwritten-map"]), (15, [])])
def test_the_unwritten_half_of_a_map_counts_once_it_scrolls_in(assemble, findings, mask, names):
    wide = "put 0x04000008, 0x5c05; put 0x0600e010, 1; mov r4, #0"
    scroll = f"add r4, #1; ldr r1, ={mask}; and r1, r4; ldr r0, =0x04000010; strh r1, [r0]"
    program = assemble(lines(LAYERS, wide, f"9: vblank; {scroll}; b 9b"))
    assert [one.name for one in findings(program, 90)] == names


@pytest.mark.parametrize(
    "fade", ["put 0x04000050, 0xff; put 0x04000054, 16", "put 0x05000002, 0; put 0x05000004, 0"]
)
def test_a_first_picture_may_fade_out_once_it_has_been_seen(assemble, findings, fade):
    program = assemble(lines(LAYERS, "after 30", fade, LOOP.format("put 0x05000002, 31")))
    assert findings(program, 120) == []


@pytest.mark.parametrize("control", [0x3F00, 0x3F40])
def test_blending_may_be_set_up_for_see_through_sprites_to_come(assemble, findings, control):
    blend = f"put 0x04000050, {control}; put 0x04000052, 0x0808"
    program = assemble(lines(SPRITES, blend, LOOP.format("put 0x07000000, 0x428")))
    assert findings(program, 120) == []


@slips()
def test_a_lasting_fault_is_named_in_a_program_that_goes_on(assemble, findings, slip):
    name, line, words = slip[3:6]
    found = findings(assemble(broken(slip) + LOOP.format("")))
    assert [one.name for one in found] == [name]
    assert line in found[0].place.text and words in str(found[0])


@slips(only_mendable=True)
def test_it_is_no_fault_while_a_button_may_put_it_right(assemble, findings, slip):
    assert findings(assemble(broken(slip) + LOOP.format(slip[-1]))) == []


@pytest.mark.parametrize(
    ("before", "later"),
    [
        ("ldr r7, =0x0600f800", "mov r1, #1; strh r1, [r7]"),
        ("put 0x03000010, 0x0600f800, str", "ldr r0, =8f; ldr r0, [r0]; strh r0, [r0]"),
        ("", "mov r0, #0x06000000; add r0, r0, r5, lsl #11; strh r0, [r0]"),
        ("", "dma 0x02000000, 0x0600f800, 0x84000200"),
        ("", "ldr r1, =0x0600f800; bios 11"),
        ("", "bx r5"),
        ("vblank_irq 7f", ""),
    ],
    ids=["register", "table", "index", "dma", "bios", "jump", "handler"],
)
def test_a_map_may_come_by_any_way(assemble, findings, before, later):
    rest = "7: acknowledge; cmp r5, #77; bxne lr; put 0x0600f800, 1; bx lr\n8: .word 0x0600f800"
    program = lines(LAYERS.replace(FRONT_MAP, ""), before, LOOP.format(later), rest)
    assert findings(assemble(program)) == []


DELAY = "ldr r3, =20000; 8: subs r3, #1; bne 8b"
QUIET = "put 0x04000084, 0x80; put 0x04000080, 0x2277"


@pytest.mark.parametrize(
    ("program", "names"),
    [
        (lines(QUIET, "9: put 0x04000068, 0x80", NOTE, DELAY, "b 9b"), ["never-heard"]),
        (
            lines(SAMPLE.replace("0xb04", "0x804"), "put 6 << 24, 1; 9:", DELAY, "b 9b"),
            ["never-heard"],
        ),
        (lines(TIMER.replace("0x83", "3"), "9:", DELAY, "b 9b"), ["timer-not-started"]),
        (lines(TIMER.replace("0x83", "3"), DELAY.replace("=2", "=200"), TIMER, "b ."), []),
    ],
    ids=["note", "sample", "timer", "loading"],
)
def test_a_program_that_never_waits_is_judged_unless_it_may_be_loading(
    assemble, findings, program, names
):
    found = findings(assemble(f"put 0x04000000, 0x403\n{program}"))
    assert [one.name for one in found] == names


@pytest.mark.parametrize(("laps", "names"), [(300, ["handler-takes-all-time"]), (3, [])])
def test_an_hblank_handler_that_acknowledges_last(assemble, findings, laps, names):
    program = f"""put 0x03007ffc, 7f, str; put 0x04000004, 0x10
        put 0x04000200, 2; put 0x04000208, 1
        9: add r5, #1; b 9b
        7: mov r2, #{laps}; 8: subs r2, #1; bne 8b; put 0x04000202, 2; bx lr"""
    assert [one.name for one in findings(assemble(program))] == names


def test_colours_on_each_line_do_not_excuse_a_layer_that_is_off(assemble, findings):
    effect = "dma 0x05000002, 0x05000000, 0xa3400001"
    program = lines(LAYERS.replace("0x300", "0x200"), effect, "b .")
    assert [one.name for one in findings(assemble(program))] == ["layer-off"]


GAME = """
    .include "start.s"; .include "irq.s"; .include "text.s"; .include "sound.s"
    .include "sprites.s"
    .text
main:
    bl irq_init; bl text_init; bl sound_init
    bl start_tune
    ldr r0, =REG_DISPCNT
    mov r1, #BG0_ON; strh r1, [r0]
1:  bl wait_frame; bl text_show; bl sound_update; bl sprites_show; bl sprites_begin
    bl draw_score
    mov r0, #10; mov r1, #20; mov r2, #0; mov r3, #0; bl sprite_add
    b 1b
@ draw_score: print it.
draw_score:
    mov r0, #1; mov r1, #1; ldr r2, =words; ldr r3, =TEXT_WHITE; b text_print
@ start_tune: play it.
start_tune:
    ldr r0, =tune; mov r1, #0; b music_play
@ add_point: is not needed yet.
add_point:
    ldr r0, =points
    ldr r1, [r0]
    bx lr
words: .asciz "Score"
    .balign 2
tune: .byte SOUND_MELODY, 0; .hword 8 * TONE_VOLUME; .byte C4, 20, TRACK_LOOP
    .data
    .balign 4
lives: .word 3
letters: .space 4
points: .space 4
"""


@pytest.mark.parametrize(
    ("old", "new", "name", "line", "words"),
    [
        ("bl draw_score", "", "missing-call", "text_print", "nothing calls draw_score"),
        ("bl start_tune", "", "missing-call", "music_play", "nothing calls start_tune"),
        ("=words", "=lives", "wrong-argument", "text_print", "text_number"),
        ("=words", "=points", "wrong-argument", "text_print", "text_number"),
        ("=words", "=tune", "wrong-argument", "text_print", "takes a string"),
        ("#20", "#168", "wrong-argument", "sprite_add", "to 159"),
        ("=REG_DISPCNT", "=REG_DISPSTAT", "endless-wait", "BG0_ON", "what irq_init stored"),
        ("=words", "=letters", "", "", ""),
        ("#20", "#20; add r1, #200", "", "", ""),
    ],
)
def test_a_slip_on_the_library(program_from, old, new, name, line, words):
    gba = GBA(program_from(GAME.replace(old, new)))
    gba.run(90)
    assert [one.name for one in gba.findings] == [name] * bool(name)
    assert all(line in one.place.text and words in str(one) for one in gba.findings)
