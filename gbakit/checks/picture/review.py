"""Reviews the display's set-up. Programs set up in any order, so a fault must last to count."""

from collections.abc import Callable, Iterator

from gbakit import hardware as hw
from gbakit.base.findings import Finding, Severity
from gbakit.checks.hidden_picture import has_ended
from gbakit.checks.incident_context import IncidentContext
from gbakit.checks.picture import (
    blank_screen,
    empty_layers,
    ignored_registers,
    layer_contents,
    overlaps,
    overwritten_loads,
    sprite_contents,
    uncalled_routines,
    unseen_layers,
    unseen_sprites,
)
from gbakit.checks.picture.authors import finding_at
from gbakit.checks.picture.known_reviews import SETTLING_FRAMES, Key, Outcome, Pending, Reviews
from gbakit.checks.picture.scene import IO
from gbakit.checks.picture.set_up import Remedy, SetUp, Suspicion

_FIRST_ASKINGS, _FRAMES_AN_ASKING = 12, 600
_BUSY_FRAMES = 240  # for which a program that never waits may still be loading

# For the backgrounds and for the sprites.
# In each group, a cause comes before its consequences, and only the first fault is reported.
_GROUPS = (
    (
        unseen_layers.wrong_layer_on,
        layer_contents.addresses_as_numbers,
        overlaps.maps_over_tiles,
        overlaps.maps_over_maps,
        overwritten_loads.background_loads,
        layer_contents.faults,
        unseen_layers.faults,
        uncalled_routines.faults,
        empty_layers.faults,
        ignored_registers.faults,
        blank_screen.backgrounds,
    ),
    (
        overwritten_loads.sprite_loads,
        unseen_sprites.not_in_oam,
        sprite_contents.faults,
        unseen_sprites.faults,
        blank_screen.sprites,
    ),
)

_Rule = Callable[[SetUp], Iterator[Suspicion]]


def review(ctx: IncidentContext, before: Reviews, groups: tuple[int, ...]) -> Outcome:
    """Apply the groups of rules with these numbers."""
    reviewer = _Reviewer(SetUp(ctx), before)
    clean = [number for number in groups if reviewer.judge(_GROUPS[number])]
    asks_again = (
        reviewer.asks_again and before.asked < _FIRST_ASKINGS + ctx.frame // _FRAMES_AN_ASKING
    )
    pending, closed = tuple(reviewer.pending.values()), frozenset(reviewer.closed)
    return Outcome(reviewer.findings, Reviews(pending, closed, before.asked + asks_again), clean)


class _Reviewer:
    """One review under way."""

    def __init__(self, set_up: SetUp, before: Reviews) -> None:
        self._set_up, self._earlier = set_up, {one.key: one for one in before.pending}
        self.findings: list[Finding] = []
        self.pending: dict[Key, Pending] = {}
        self.closed, self.asks_again = set(before.closed), False

    def judge(self, rules: tuple[_Rule, ...]) -> bool:
        """Apply a group of rules. True if there is nothing to report, now or later."""
        set_up, is_clean, is_explained = self._set_up, True, False
        for rule, suspicion in [(one, found) for one in rules for found in one(set_up)]:
            key, activity = _key(suspicion), suspicion.activity
            now = Pending(key, set_up.ctx.frame, activity, set_up.history.new_writers)
            earlier = self._earlier.get(key, now)
            is_excused = activity == earlier.activity and _may_be_put_right(set_up, suspicion)
            if is_excused and activity is None:
                continue
            is_clean = False
            if is_explained or key in self.closed:
                self.closed.add(key)
                is_explained = True
            elif not _has_settled(set_up, earlier):
                self.pending.setdefault(key, earlier)
                self.asks_again = True
            elif is_excused:
                self.pending.setdefault(key, earlier)
            else:
                self.findings.append(_finding(set_up, rule, key))
                self.closed.add(key)
                is_explained = True
        return is_clean


def _key(suspicion: Suspicion) -> Key:
    writer = suspicion.writer
    return suspicion.name, writer.site if writer else 0, writer.callers if writer else ()


def _has_settled(set_up: SetUp, earlier: Pending) -> bool:
    age = set_up.ctx.frame - earlier.since
    is_quiet = earlier.new_writers == set_up.history.new_writers
    is_running = set_up.ctx.machine.idle_cycles > hw.LINE_CYCLES
    return age >= (SETTLING_FRAMES if is_running or is_quiet else _BUSY_FRAMES)


def _may_be_put_right(set_up: SetUp, suspicion: Suspicion) -> bool:
    """Whether it may only be waiting for a later scene. Without source, it always may."""
    is_bare = suspicion.needs_source and not set_up.program.sources.files
    if (suspicion.remedies is None and not is_bare) or set_up.is_final:
        return False
    if not suspicion.remedies or not set_up.program.sources.files:
        return True
    return any(_may_be_stored(set_up, remedy) for remedy in suspicion.remedies)


def _may_be_stored(set_up: SetUp, remedy: Remedy) -> bool:
    """A store that has run does not count if its bits never lasted to the end of a frame."""
    from gbakit.checks.picture.register_stores import register_stores

    stores = register_stores(set_up.program, set_up.ctx.code)
    stores = [store for store in stores if store.offset == remedy.offset]
    address, current = IO + remedy.offset, set_up.scene.register(remedy.offset)
    last = set_up.writer(address) if set_up.is_set(address) else None
    if last and last.site not in {store.site for store in stores}:
        return True
    if remedy.offset == hw.DISPCNT and remedy.on and not set_up.history.ever_on & remedy.on:
        undone = set_up.provenance.sites_that_wrote(address)
        stores = [store for store in stores if store.value is None or store.site not in undone]
    return any(store.value is None or remedy.is_met_by(store.value, current) for store in stores)


def _finding(set_up: SetUp, rule: _Rule, key: Key) -> Finding:
    """A program that has come to its end with a black screen is certainly wrong."""
    with set_up.naming_lines():
        suspicion = next(found for found in rule(set_up) if _key(found) == key)
    severity: Severity = "warning"
    if has_ended(set_up.ctx) and not set_up.scene.picture().any():
        severity = "error"
    name, writer, *words = suspicion[:5]
    return finding_at(set_up.ctx, writer or set_up.display_writer, severity, name, *words)
