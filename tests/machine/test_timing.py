"""Code that never waits does as much work as in mGBA, to 0.1%."""

import pytest

ROM, EWRAM, IWRAM, VRAM = 0x08000000, 0x02010000, 0x03002000, 0x06000000
COUNTER = 0x03000000

# Each body assembles as ARM and as Thumb. r4 points at the data.
BODIES = {
    "arithmetic": "adds r0, r1; lsls r1, r0, #3; eors r0, r1; lsrs r2, r0; cmp r0, r1; bhi 1f; 1:",
    "loads": "ldr r0, [r4]; adds r0, #1; ldrh r1, [r4, #4]; ldrb r2, [r4, #9]; adds r0, r1",
    "stores": "str r0, [r4]; adds r0, #1; strh r0, [r4, #4]; adds r0, #1; adds r0, #2",
    "blocks": "ldm r4!, {r0-r3}; subs r4, #16; push {r0-r3}; pop {r0-r3}",
    "multiply": "ldr r0, =0x12345; movs r1, r7; muls r1, r0; muls r0, r1; adds r0, #1",
    "calls": "bl 2f; b 3f; 2: push {r4, r5}; adds r0, #1; pop {r4, r5}; bx lr; 3:",
}
DMA = "put 0x040000d4, {}, str; put 0x040000d8, {}, str; put 0x040000dc, {}, str"


def program(body, code, data, thumb, waitcnt):
    return f"""
        put 0x04000204, {waitcnt}
        copy work, {code if code != ROM else EWRAM}, 0x100
        ldr r4, ={data}; ldr r6, ={COUNTER}; mov r7, #0
        ldr r0, ={"work" if code == ROM else code} + {thumb:d}; bx r0; .ltorg
        {".thumb" if thumb else ""}
    work:
        {body}
        adds r7, #1; str r7, [r6]; b work
    """


def check(both, text, within=0.001):
    ours, theirs = (console.read(COUNTER) for console in both(text, 8))
    assert theirs > 400
    assert ours == pytest.approx(theirs, rel=within, abs=1)


@pytest.mark.parametrize("thumb", [False, True], ids=["arm", "thumb"])
@pytest.mark.parametrize(
    ("code", "data", "waitcnt"),
    [
        (ROM, IWRAM, 0),
        (ROM, ROM, 0x0317),
        (ROM, IWRAM, 0x4317),
        (ROM, EWRAM, 0x4317),
        (ROM, VRAM, 0x4000),
        (IWRAM, ROM, 0),
        (EWRAM, EWRAM, 0),
    ],
    ids=hex,
)
@pytest.mark.parametrize("body", BODIES)
def test_instructions(both, body, code, data, waitcnt, thumb):
    if body == "stores" and data == ROM:
        data = VRAM
    check(both, program(BODIES[body], code, data, thumb, waitcnt))


@pytest.mark.parametrize("count", [1, 64])
@pytest.mark.parametrize(
    ("source", "destination", "control"),
    [
        (ROM, VRAM, 0x8400),
        (ROM, EWRAM, 0x8000),
        (IWRAM + 0x400, VRAM, 0x8500),
        (EWRAM, VRAM, 0x8000),
    ],
    ids=hex,
)
def test_dma(both, source, destination, control, count):
    body = DMA.format(source, destination, control << 16 | count)
    check(both, program(body, IWRAM, IWRAM, False, 0))


def test_interrupts_on_every_line(both):
    setup = """
        put 0x03007ffc, handler, str; put 0x04000004, 0x10; put 0x04000200, 2; put 0x04000208, 1
        b 1f
    handler: put 0x04000202, 2; bx lr
    1:
    """
    check(both, setup + program(BODIES["loads"], ROM, IWRAM, True, 0), 0.03)
