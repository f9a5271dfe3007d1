"""Throws, poses, self-righting and the count, for every robot."""

import itertools
from collections import Counter

import numpy as np
import pytest
from PIL import Image

from gbakit import kit

LINTEL, BIFOCAL, CUTLERY, TEACUP, TREFOIL, GNAT, DOORSTOP, COMMA = KINDS = range(8)
UPRIGHT, BACK, SIDE, NOSE = POSES = range(4)
FULL = TURN = PIXEL = 0x10000
LEFT, UP = 1 << 5, 1 << 6
COUNT = 320
THROWERS = {CUTLERY, DOORSTOP, TREFOIL, GNAT}
DRIVE_ON_THEIR_BACKS = {BIFOCAL, TREFOIL, GNAT, DOORSTOP}
KICK_ON_THEIR_BACKS = {LINTEL, CUTLERY, DOORSTOP, COMMA}


def pixels(sheet, kind):
    with Image.open(kit.program("arena").with_name(f"{sheet}.png")) as image:
        return np.asarray(image.convert("RGBA"))[:, 32 * kind : 32 * kind + 32]


def corners(sheet, kind):
    """Every corner of every opaque pixel, as x + iy from the middle of the frame."""
    rows, columns = np.nonzero(pixels(sheet, kind)[..., 3])
    return ((columns - 16 + 1j * (rows - 16))[:, None] + np.array([0, 1, 1j, 1 + 1j])).ravel()


def lay(robot, pose, x=120, **fields):
    robot.do("land", r1=pose)
    robot.place(x, 88, **fields)


def come_down(robot):
    """Let a robot land, and return the height that it reached, in pixels."""
    highest = 0
    while robot["z"]:
        highest = max(highest, robot["z"] / PIXEL)
        robot.do("fly")
    return highest


def frames_to_get_up(robot, limit=600):
    for frames in range(limit):
        if robot["pose"] == UPRIGHT and not robot["z"]:
            return frames
        robot.step()
    return None


def bite(game, robot, other, spin=FULL, blow=0, parried=0):
    """Bite `other`, which faces right, with a blow that travels at the given angle."""
    robot.set(spin=spin)
    other.set(heading=0)
    way = game.call("direction", r0=blow)
    robot.do("strike", r1=way.r0, r2=way.r1, r3=other.address, r4=parried)


@pytest.mark.parametrize("kind", KINDS)
def test_what_reaches_the_floor_is_what_the_pixels_say(robots, kind):
    robot, _ = robots(kind)
    wheels = pixels("wheels", kind)
    assert (pixels("sides", kind) == wheels)[wheels[..., 3] > 0].all()
    side, radius = corners("sides", kind), abs(corners("weapons", kind)).max()
    assert side.imag.max() == 7, "it stands on SIDE_FLOOR"
    x, y, z, vertical = (robot.design(name) for name in ("hub_x", "hub_y", "hub_z", "vertical"))
    past = {
        BACK: z + (radius if vertical else 1) - (7 - side.imag.min()),
        SIDE: y + (4 if vertical else radius) - corners("bodies", kind).imag.max(),
        NOSE: x + radius - side.real.max(),
    }
    assert robot["weapon_down"] == sum(1 << pose for pose in past if past[pose] > -0.5)
    drives = corners("wheels", kind).imag.min() == side.imag.min()
    assert robot["wheels_down"] == 1 + 2 * drives
    assert (drives, past[BACK] > 0) == (kind in DRIVE_ON_THEIR_BACKS, kind in KICK_ON_THEIR_BACKS)


@pytest.mark.parametrize("kind", KINDS)
def test_only_an_upright_vertical_weapon_or_undercutter_throws(game, robots, kind):
    for pose in POSES:
        robot, other = robots(kind, BIFOCAL)
        lay(robot, pose)
        bite(game, robot, other)
        assert (come_down(other) > 15) == (kind in THROWERS and pose == UPRIGHT)


def test_a_throw_is_higher_for_more_spin_a_lighter_rival_and_no_parry(game, robots):
    heights = []
    for victim, spin, parried in [
        (GNAT, FULL, 0),
        (CUTLERY, FULL, 0),
        (CUTLERY, FULL * 3 // 4, 0),
        (CUTLERY, FULL, 1),
    ]:
        robot, other = robots(CUTLERY, victim)
        bite(game, robot, other, spin, parried=parried)
        heights.append(round(come_down(other)))
    assert heights == [33, 24, 13, 6]


def test_where_the_blow_falls_decides_how_a_robot_can_land(game, robots):
    game.call("random_seed", r0=0)
    landings = {}
    for name, blow in {"tail": 0, "flank": TURN // 4, "front": TURN // 2}.items():
        poses = Counter()
        for _ in range(200):
            robot, other = robots(CUTLERY, CUTLERY)
            bite(game, robot, other, FULL * 3 // 4, blow)
            come_down(other)
            poses[other["pose"]] += 1
            turned_round = name != "flank" and other["pose"] == BACK
            assert other["heading"] == TURN // 2 * turned_round
        landings[name] = [poses[pose] for pose in POSES]
    assert landings == {
        "flank": [62, 78, 60, 0],
        "front": [82, 92, 0, 26],
        "tail": [63, 104, 0, 33],
    }


def test_a_robot_high_in_the_air_is_out_of_reach(robots):
    for height, bites in [(9, 1), (10, 0)]:
        robot, other = robots(LINTEL, TREFOIL)
        robot.place(100, 88, spin=FULL)
        other.place(134, 88, heading=0, z=height * PIXEL)
        robot.do("meet_robot", r1=other.address)
        assert robot["bites"] == bites


def test_a_fork_lifts_nothing_unless_both_are_on_the_floor_and_it_is_upright(robots):
    for ours, theirs in [({}, {}), ({"pose": BACK}, {}), ({"z": 1}, {}), ({}, {"z": 1})]:
        robot, other = robots(CUTLERY, DOORSTOP)
        robot.place(100, 88, **ours)
        other.place(129, 107, heading=0, **theirs)
        robot.do("slide_under", r1=other.address)
        assert (other["lifted"] > 0) == (not ours and not theirs)


@pytest.mark.parametrize("pose", [BACK, SIDE, NOSE])
def test_a_robot_that_is_turned_over_takes_half_as_much_damage_again(robots, pose):
    robot, other = robots(LINTEL, TREFOIL)
    robot.set(spin=FULL)
    lay(other, pose)
    assert robot.do("bite_damage", r1=other.address).r0 == robot.design("power") * 3 // 2


def bite_the_wall(robot, pose, spin):
    lay(robot, pose, spin=spin)
    tip = max(shape[:, 0].max() for shape in robot.shapes("weapon"))
    robot.place(120 + 232.1 - tip, 88)
    robot.do("meet_walls")


@pytest.mark.parametrize("kind", sorted(set(KINDS) - {CUTLERY, DOORSTOP}))
def test_a_wall_bite_lifts_the_biter_and_leaves_it_on_its_wheels(robots, kind):
    heights = []
    for pose, spin in [(UPRIGHT, FULL), (UPRIGHT, FULL * 3 // 5), (BACK, FULL)]:
        robot, _ = robots(kind)
        bite_the_wall(robot, pose, spin)
        heights.append(come_down(robot))
        assert (robot["wall_bites"], robot["pose"]) == (1, UPRIGHT)
    assert heights[0] > 2 * heights[1] > 0
    assert kind != LINTEL or round(heights[0]) == 5


@pytest.mark.parametrize("kind", [CUTLERY, DOORSTOP])
def test_long_forks_never_bite_the_wall_in_any_pose(robots, kind):
    robot, _ = robots(kind)
    for pose, heading in itertools.product(POSES, range(0, TURN, TURN // 24)):
        lay(robot, pose, x=230, heading=heading, spin=FULL)
        robot.do("meet_walls")
    assert robot["wall_bites"] == 0


@pytest.mark.parametrize("kind", KINDS)
def test_a_robot_drives_only_on_wheels_that_reach(robots, kind):
    for pose, height in [*((pose, 0) for pose in POSES), (UPRIGHT, PIXEL)]:
        robot, _ = robots(kind)
        lay(robot, pose, keys=UP | LEFT, z=height)
        robot.do("drive")
        grips = not height and (pose == UPRIGHT or (pose == BACK and kind in DRIVE_ON_THEIR_BACKS))
        assert (robot["vx"] > 0, robot["heading"] != 0) == (grips, grips)


@pytest.mark.parametrize("kind", KINDS)
def test_on_its_back_a_weapon_bites_the_floor_only_if_it_reaches(robots, kind):
    robot, _ = robots(kind)
    lay(robot, BACK, spin=FULL, daze=0)
    robot.do("lie")
    assert (robot["spin"], robot["z"]) == (
        (FULL // 2, 1) if kind in KICK_ON_THEIR_BACKS else (FULL, 0)
    )


@pytest.mark.parametrize("kind", KINDS)
def test_driving_into_the_wall_rights_only_a_robot_whose_wheels_reach(robots, kind):
    robot, _ = robots(kind)
    lay(robot, BACK, x=195, keys=UP, stall=999, spin=1, vx=4 * PIXEL * (kind == TEACUP), daze=999)
    assert (frames_to_get_up(robot, 90) is not None) == (kind in DRIVE_ON_THEIR_BACKS)


@pytest.mark.parametrize("kind", [CUTLERY, DOORSTOP])
@pytest.mark.parametrize("pose", [SIDE, NOSE])
def test_a_vertical_weapon_rocks_a_robot_off_a_narrow_face(robots, kind, pose):
    for keys, spin, frames in [(LEFT, FULL, 72), (0, FULL, None), (LEFT, FULL // 2, None)]:
        robot, _ = robots(kind)
        lay(robot, pose, keys=keys, spin=spin, stall=999)
        assert frames_to_get_up(robot, 90) == frames


def test_how_long_a_weapon_takes_to_right_its_robot(game, robots):
    game.call("random_seed", r0=0)
    ranges = {}
    for kind in sorted(KICK_ON_THEIR_BACKS):
        times = []
        for _ in range(11):
            robot, _ = robots(kind)
            lay(robot, BACK, motor=1, spin=FULL // 2)
            times.append(frames_to_get_up(robot, 900))
        ranges[kind] = (min(times), max(times))
    assert ranges == {LINTEL: (72, 216), CUTLERY: (72, 72), DOORSTOP: (72, 72), COMMA: (72, 432)}


@pytest.mark.parametrize("kind", KINDS)
def test_none_stays_balanced_on_a_stopped_weapon(game, robots, kind):
    for pose in (BACK, SIDE, NOSE):
        robot, _ = robots(kind)
        lay(robot, pose)
        balanced = robot["weapon_down"] & ~robot["wheels_down"]
        left_the_floor = False
        for _ in range(60):
            robot.step()
            left_the_floor |= robot["z"] > 0
        assert left_the_floor == (robot["pose"] != pose) == bool((balanced >> pose) & 1)
        for _ in range(1000):
            if not robot["z"] and not (balanced >> robot["pose"]) & 1:
                break
            robot.step()
        else:
            pytest.fail("it never came off its weapon")


@pytest.mark.parametrize("loser", [0, 1])
def test_a_robot_that_cannot_drive_is_counted_out_whatever_its_health(game, robots, loser):
    pair = robots(TEACUP, TEACUP)
    pair[1 - loser].set(health=1)
    lay(pair[loser], BACK, motor=1, keys=UP | LEFT)
    frames = 0
    while not (verdict := game.call("judge").r0):
        game.call("fight_frame")
        frames += 1
    assert frames == COUNT
    assert verdict == game.address(("VERDICT_RIVAL", "VERDICT_PLAYER")[loser])


def test_the_count_waits_in_the_air_and_ends_on_wheels(robots):
    for kind, pose, height, count in [
        (TEACUP, BACK, 0, 101),
        (TEACUP, BACK, 9 * PIXEL, 100),
        (TEACUP, UPRIGHT, 0, 0),
        (BIFOCAL, BACK, 0, 0),
    ]:
        robot, _ = robots(kind)
        lay(robot, pose, count=100, z=height)
        robot.step()
        assert robot["count"] == count


@pytest.mark.parametrize("kind", KINDS)
def test_the_computer_gets_up_whenever_its_shape_allows(game, robots, kind):
    for pose in (BACK, SIDE, NOSE):
        if kind == TEACUP and pose != BACK:
            continue  # its kick may leave it on either face
        robot, other = robots(kind)
        other.place(40, 44)
        lay(robot, pose, x=140, motor=1, reaction=8)
        while (robot["pose"] or robot["z"]) and not game.call("judge").r0:
            game.call("fight_frame")
        assert (robot["count"] == COUNT) == (kind == TEACUP)
        assert (robot["pose"] == UPRIGHT) == (kind != TEACUP)
