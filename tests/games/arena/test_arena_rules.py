"""The arena's rules, one routine at a time, against references that share no code with them."""

import itertools
import math

import numpy as np
import pytest
from PIL import Image
from scipy.spatial import ConvexHull

from gbakit import kit

NAMES = ("LINTEL", "BIFOCAL", "CUTLERY", "TEACUP", "TREFOIL", "GNAT", "DOORSTOP", "COMMA")
LINTEL, BIFOCAL, CUTLERY, TEACUP, TREFOIL, GNAT, DOORSTOP, COMMA = KINDS = range(8)
FULL = TURN = PIXEL = 0x10000
FRAME = 280896 / 2**24  # seconds
UP, DOWN = 1 << 6, 1 << 7
VERTICAL = (CUTLERY, DOORSTOP)


def art(sheet, kind):
    with Image.open(kit.program("arena").with_name(f"{sheet}.png")) as image:
        return np.asarray(image.convert("RGBA"))[:, 32 * kind : 32 * kind + 32, 3] >= 128


def metal(sheet, kind):
    """The centre of each opaque pixel, as x + iy from the middle of the frame."""
    rows, columns = np.nonzero(art(sheet, kind))
    return columns - 15.5 + 1j * (rows - 15.5)


def inside(shapes, points):
    xy1 = np.c_[points.real, points.imag, np.ones(len(points))]
    return np.any([(xy1 @ ConvexHull(s).equations.T).max(axis=1) < 0.02 for s in shapes], axis=0)


def test_there_are_eight_robots_from_12000_to_21000_rpm(game, robots):
    assert game.address("DESIGN_COUNT") == 8
    speeds = []
    for kind, name in enumerate(NAMES):
        robot, _ = robots(kind)
        assert game.read_bytes(robot.design("name"), len(name) + 1) == name.encode() + b"\0"
        robot.set(spin=FULL)
        speeds.append(robot.do("weapon_step").r0 / TURN / FRAME * 60)
        assert speeds[-1] == pytest.approx(robot.design("rpm"), rel=1e-3)
    assert (round(min(speeds), -2), round(max(speeds), -2)) == (12000, 21000)


@pytest.mark.parametrize("kind", KINDS, ids=NAMES)
def test_the_shapes_turn_with_the_picture(game, robots, kind):
    robot, _ = robots(kind)
    for heading, phase in np.random.default_rng(kind).integers(TURN, size=(6, 2)):
        robot.place(120, 88, heading=heading, phase=phase)
        turn, twirl = np.exp(2j * np.pi * np.array([heading, heading + phase]) / TURN)
        assert inside(robot.shapes("body"), 120 + 88j + metal("bodies", kind) * turn).all()
        if art("forks", kind).any():
            assert inside(robot.shapes("forks"), 120 + 88j + metal("forks", kind) * turn).all()
        hub = 120 + 88j + complex(robot.design("hub_x"), robot.design("hub_y")) * turn
        teeth = metal("weapons", kind) * twirl
        if kind in VERTICAL:  # seen edge on
            teeth = (teeth / turn).real * turn
        assert inside(robot.shapes("weapon"), hub + teeth).all()
        assert len(robot.shapes("weapon")) == {BIFOCAL: 12, CUTLERY: 1, DOORSTOP: 1}.get(kind, 6)
        corners = np.concatenate([s for p in ("body", "forks", "weapon") for s in robot.shapes(p)])
        assert np.hypot(*(corners - [120, 88]).T).max() < game.address("ROBOT_REACH")


def test_overlap_is_the_distance_into_the_minkowski_difference(game, robots):
    random, touching = np.random.default_rng(1), 0
    for _ in range(200):
        a, b = robots(*map(int, random.integers(8, size=2)))
        a.place(120, 88, heading=random.integers(TURN))
        b.place(*random.uniform(-28, 28, 2) + np.array([120, 88]), heading=random.integers(TURN))
        difference = a.shapes("body")[0][:, None] - b.shapes("body")[0]
        depth = -ConvexHull(difference.reshape(-1, 2)).equations[:, 2].max()
        found = game.call("lists_overlap", r0=a.at("body"), r1=b.at("body"))
        assert found.r0 / 256 == pytest.approx(max(depth, 0), abs=0.05)
        if found.r0:
            touching += 1
            b.do("shove", r1=found.r1, r2=found.r2, r3=found.r0 + 8)
            assert game.call("lists_overlap", r0=a.at("body"), r1=b.at("body")).r0 == 0
    assert 50 < touching < 150


def sweep(game, robots, kind):
    """How many times a tooth crosses a dot within a frame, and how many of them the game misses."""
    robot, dot = robots(kind)
    mask, radius = art("weapons", kind), abs(metal("weapons", kind)).max() - 0.5
    dot.shrink_to_a_dot(120 + robot.design("hub_x") + radius, 88 + robot.design("hub_y"))
    switch = TURN // 6 * FULL // robot.design("step")
    spins = [switch // 3, switch - 1, switch + 40, 2 * switch, *range(FULL // 8, FULL + 1, 8192)]
    crossed = missed = 0
    for spin, phase in itertools.product(spins, range(0, TURN, TURN // 60 + 1)):
        robot.place(120, 88, spin=spin, phase=phase)
        start, touched = robot["phase"] / TURN, robot.weapon_touches(dot)
        robot.place(120, 88)
        touched |= robot.weapon_touches(dot)
        turns = robot.design("rpm") * spin / FULL * FRAME / 60
        seen = 16 + 16j + radius * np.exp(-2j * np.pi * (start + np.linspace(0, turns, 4000)))
        if mask[seen.imag.astype(int), seen.real.astype(int)].any():
            crossed += 1
            missed += not touched
    return crossed, missed


@pytest.mark.parametrize("kind", KINDS, ids=NAMES)
def test_with_two_stages_no_spin_and_phase_lets_a_hit_slip(game, robots, kind):
    crossed, missed = sweep(game, robots, kind)
    assert crossed > 500
    assert missed == 0


@pytest.mark.parametrize(
    ("kind", "crossed", "missed"), [(LINTEL, 600, 228), (TREFOIL, 662, 132), (COMMA, 527, 281)]
)
def test_with_sectors_alone_hits_slip_through(game, robots, kind, crossed, missed):
    game.write("sectors_only", 1)
    assert sweep(game, robots, kind) == (crossed, missed)


def test_the_stage_switches_at_one_sector_a_frame_counting_the_robots_own_turn(robots):
    robot, _ = robots(LINTEL)
    switch = TURN // 6 * FULL // robot.design("step")
    for spin, turned, shapes in [(switch, 0, 6), (switch + 2, 0, 1), (switch, 99, 1), (0, 0, 6)]:
        robot.place(120, 88, spin=spin, turned=turned)
        assert len(robot.shapes("weapon")) == shapes


def test_a_slow_bar_does_not_hit_beside_itself(robots):
    robot, dot = robots(LINTEL)
    robot.place(120, 88, phase=TURN // 4)
    dot.shrink_to_a_dot(120 + 8 + 12, 88)
    assert not robot.weapon_touches(dot)
    robot.place(120, 88, phase=0)
    assert robot.weapon_touches(dot)


@pytest.mark.parametrize("spin", [0, 900, FULL // 2, FULL])
def test_two_discs_do_not_hit_in_the_gap(robots, spin):
    robot, dot = robots(BIFOCAL)
    for phase in range(0, TURN, TURN // 7):
        robot.place(120, 88, spin=spin, phase=phase)
        for y, hit in [(-10, True), (-2.5, False), (0, False), (2.5, False), (10, True)]:
            dot.shrink_to_a_dot(120 + 9 + 2, 88 + y)
            assert robot.weapon_touches(dot) == hit


def test_a_fork_slides_under_a_body_where_a_body_would_push(robots):
    robot, other = robots(CUTLERY, DOORSTOP)
    for gap, pushes in [(29, False), (18, True)]:
        robot.place(100, 88)
        other.place(100 + gap, 88 + 19 * (not pushes), heading=0)
        robot.do("meet_robot", r1=other.address)
        assert (other["x"] > (100 + gap) * PIXEL) == pushes
        assert (robot["x"] < 100 * PIXEL) == pushes
        assert other["lifted"] > 0
        assert other["health"] == other.design("armour")


@pytest.mark.parametrize(("change", "share"), [({"lifted": 5}, 0.25), ({"motor": 0}, 1.25)])
def test_a_fork_leaves_a_quarter_of_the_push_and_a_stopped_weapon_adds_one(robots, change, share):
    speeds = []
    for fields in ({}, change):
        robot, _ = robots(TREFOIL)
        robot.set(**{"keys": UP, "motor": 1} | fields)
        robot.step()
        speeds.append(robot["vx"])
    assert speeds[1] / speeds[0] == pytest.approx(share, abs=0.01)


def frames_to_full_spin(robot):
    for frames in range(1, 300):
        robot.step()
        if robot["spin"] == FULL:
            return frames
    pytest.fail("the weapon never reached full spin")


@pytest.mark.parametrize(("keys", "frames"), [(0, 174), (DOWN, 174), (UP, 344)])
def test_charging_halves_the_spin_up_and_backing_away_does_not(robots, keys, frames):
    robot, _ = robots(LINTEL)
    robot.set(motor=1, keys=keys)
    taken = 0
    while robot["spin"] < FULL:
        robot.do("move_robot")  # with no walls
        taken += 1
    assert taken == frames


def touch_the_wall(robot, spin):
    """Put the weapon a tenth of a pixel into the right-hand wall, and let the wall answer."""
    robot.place(120, 88, spin=spin, motor=1)
    tip = max(shape[:, 0].max() for shape in robot.shapes("weapon"))
    robot.place(120 + 232.1 - tip, 88)
    robot.do("meet_walls")


def thrown(robot):
    start = robot["x"]
    for _ in range(60):
        robot.step()
    return (start - robot["x"]) / PIXEL


def test_the_heaviest_bar_takes_2_9_s_to_spin_up_and_1_6_s_to_recover(robots):
    assert min(KINDS, key=lambda kind: robots(kind)[0].design("rate")) == LINTEL
    robot, _ = robots(LINTEL)
    robot.set(motor=1)
    assert frames_to_full_spin(robot) * FRAME == pytest.approx(2.9, abs=0.02)
    touch_the_wall(robot, FULL)
    assert frames_to_full_spin(robot) * FRAME == pytest.approx(1.6, abs=0.02)


BITERS = [kind for kind in KINDS if kind not in (CUTLERY, DOORSTOP)]


def test_a_wall_bite_costs_half_the_spin_and_throws_further_for_a_faster_tip(robots):
    throws = []
    for kind, spin in itertools.product(BITERS, (FULL, FULL * 3 // 5)):
        robot, _ = robots(kind)
        touch_the_wall(robot, spin)
        assert (robot["wall_bites"], robot["spin"]) == (1, spin // 2)
        corners = metal("weapons", kind)[:, None] + np.array([1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j]) / 2
        tip = abs(corners).max() * math.tau * robot.design("rpm") * spin / FULL * FRAME / 60
        throws.append((tip, thrown(robot)))
    assert throws[0][1] == pytest.approx(34, abs=0.5)
    for tip, distance in throws:
        assert distance == pytest.approx(tip * throws[0][1] / throws[0][0], rel=0.01)


@pytest.mark.parametrize("kind", BITERS)
def test_at_30_per_cent_it_only_scrapes(game, robots, kind):
    robot, _ = robots(kind)
    touch_the_wall(robot, FULL * 3 // 10)
    assert game.read("events") == game.address("EVENT_SCRAPE")
    assert 0.29 < robot["spin"] / FULL < 0.3
    assert (robot["wall_bites"], robot["vx"]) == (0, 0)


@pytest.mark.parametrize("kind", BITERS)
@pytest.mark.parametrize("spin", [0, FULL])
def test_leaning_on_the_wall_holds_the_spin_between_a_third_and_a_half(robots, kind, spin):
    robot, _ = robots(kind)
    robot.place(205, 88, spin=spin, motor=1, keys=UP)
    spins = []
    for _ in range(420):
        robot.step()
        spins.append(robot["spin"] / FULL)
    assert 1 / 3 < min(spins[240:]) <= max(spins[240:]) < 1 / 2
    assert spins[-1] == pytest.approx(5 / 12, abs=0.015)


@pytest.mark.parametrize("kind", KINDS, ids=NAMES)
def test_only_a_fork_that_reaches_past_the_weapon_keeps_it_off_the_wall(robots, kind):
    robot, _ = robots(kind)
    places = [(228, 88), (12, 88), (120, 28), (120, 148), (228, 148), (12, 28)]
    for heading, (x, y) in itertools.product(range(0, TURN, TURN // 60), places):
        robot.place(x, y, heading=heading, spin=FULL)
        robot.do("meet_walls")
    assert (robot["wall_bites"] > 0) == (kind in BITERS)


def test_damage_goes_with_the_square_of_the_spin(robots):
    robot, other = robots(LINTEL, TREFOIL)
    for share, ours, theirs, factor in [
        (1, 0, 0, 1),
        (0.75, 0, 0, 1),
        (1, 1, 0, 0.5),
        (1, 0, 1, 1.5),
    ]:
        robot.set(spin=share * FULL, lifted=ours)
        other.set(lifted=theirs)
        expected = robot.design("power") * share**2 * factor
        assert robot.do("bite_damage", r1=other.address).r0 == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize(
    ("heading", "gap", "spin", "parts"),
    [(0, 34, FULL, 1), (TURN // 2, 40, FULL // 2 + 1, 4), (TURN // 2, 40, FULL // 2, 1)],
)
def test_only_a_weapon_that_can_bite_parries_to_a_quarter(robots, first, heading, gap, spin, parts):
    robot, other = pair = robots(LINTEL, TREFOIL)
    robot.place(100, 88, spin=FULL)
    other.place(100 + gap, 88, heading=heading, spin=spin)
    pair[first].do("meet_robot", r1=pair[1 - first].address)
    scratch = 1  # at most, from the tooth that goes on to scrape the body
    lost = other.design("armour") - other["health"]
    assert 0 <= lost - robot.design("power") // parts <= scratch
    assert robot["spin"] == FULL // 2
    assert robot["vx"] < 0 < other["vx"]


@pytest.mark.parametrize("frame", [0, 1])
def test_whoever_moves_first_a_fork_lifts_and_bars_meet_tip_to_tip(game, robots, frame):
    robot, other = robots(CUTLERY, DOORSTOP)
    robot.place(100, 88)
    other.place(129, 107, heading=0)
    game.write("fight_frames", frame)
    game.call("fight_frame")
    assert other["lifted"] > 0

    robot, other = robots(LINTEL, LINTEL)
    robot.place(100, 88, spin=FULL, motor=1)
    reach = robot.shapes("weapon")[0][:, 0].max() - 100
    other.place(100 + 2 * reach - 0.5, 88, spin=FULL, motor=1)
    game.write("fight_frames", frame)
    game.call("fight_frame")
    assert (robot["bites"], other["bites"]) == (1, 1)


@pytest.mark.parametrize(("spin", "bites"), [(FULL // 2, 0), (FULL // 2 + 1, 1)])
def test_a_weapon_bites_above_half_spin_and_at_half_only_scratches(robots, spin, bites):
    robot, other = robots(LINTEL, TREFOIL)
    robot.place(100, 88, spin=spin)
    other.place(134, 88, heading=0)
    robot.do("meet_robot", r1=other.address)
    damage = robot.design("power") // 4 if bites else 1
    assert (robot["bites"], other.design("armour") - other["health"]) == (bites, damage)


def test_time_up_goes_by_the_share_of_health_and_not_the_amount(game, robots):
    robot, other = robots(GNAT, DOORSTOP)
    robot.set(health=robot.design("armour") * 0.6)
    other.set(health=other.design("armour") * 0.5)
    game.write("fight_frames", game.address("ROUND_FRAMES"))
    assert robot["health"] < other["health"]
    assert game.call("judge").r0 == game.address("VERDICT_PLAYER")


def test_no_robot_is_unbeatable_or_hopeless(game):
    wins = np.zeros((8, 8), int)
    for seed, (a, b) in enumerate(itertools.permutations(KINDS, 2)):
        verdict = game.call("league_round", r0=a, r1=b, r2=seed).r0
        wins[a, b] += verdict == game.address("VERDICT_PLAYER")
        wins[b, a] += verdict == game.address("VERDICT_RIVAL")
    assert wins.sum() >= 54
    assert (wins > 0).sum(axis=0).min() >= 2, "each robot loses to at least two others"
    assert (wins > 0).sum(axis=1).min() >= 2, "and beats at least two"
