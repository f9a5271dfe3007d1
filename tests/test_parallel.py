"""Jobs on every core."""

import json
import os
import sys
from pathlib import Path

import psutil
import pytest

from gbakit.base import parallel

# Other tests leave threads behind, none of which holds a lock.
pytestmark = pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")

GAME = """
    .global _start
_start:
    b main
    .space 188
main:
    mov r0, #0
    ldr r1, =0x04000130
    ldrh r1, [r1]
    tst r1, #1
    streq r0, [r0]
    tst r1, #2
    streq r0, [r0]
    b main
"""


@pytest.fixture(params=["started", *(["forked"] if sys.platform == "linux" else [])])
def shares_all_work(monkeypatch, request):
    """Processes start after the first item, and this one goes on only once another has done one."""
    for name in ("_SAMPLED", "_WORTH_SHARING", "_WARMING_UP"):
        monkeypatch.setattr(parallel, name, 0)
    monkeypatch.setattr(parallel, "_can_fork", lambda: request.param == "forked")
    claim = parallel._Share.claim

    def claim_late(share, wanted):
        if wanted == 0:
            with share._changed:
                share._changed.wait_for(lambda: share.outcomes, timeout=120)
        return claim(share, wanted)

    monkeypatch.setattr(parallel._Share, "claim", claim_late)


def test_quick_work_starts_no_process():
    assert set(parallel.ordered_map(lambda _: os.getpid(), range(50), 2)) == {os.getpid()}


def test_long_work_is_shared_and_keeps_its_order_and_its_errors(shares_all_work):
    done = []
    with pytest.raises(ZeroDivisionError):
        done.extend(parallel.ordered_map(lambda n: (60 // n, os.getpid()), range(6, -3, -1), 2))
    assert [value for value, _ in done] == [10, 12, 15, 20, 30, 60]
    assert len({pid for _, pid in done}) == 2
    assert not any(map(psutil.pid_exists, {pid for _, pid in done} - {os.getpid()}))


def test_the_work_of_a_process_that_dies_is_done_here(shares_all_work):
    here = os.getpid()
    doubled = parallel.ordered_map(
        lambda n: 2 * n if os.getpid() == here else os._exit(1), [1] * 9, 2
    )
    assert list(doubled) == [2] * 9


@pytest.mark.parametrize("language", ["en", "pt"])
def test_scenarios_give_the_same_on_every_core(
    cli, tmp_path, monkeypatch, shares_all_work, language
):
    """One entry is accepted, and two places match it: it excuses the one that is met first."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GBAKIT_LANG", language)
    Path("game.s").write_text(GAME)
    scenario = 'scenario "{}"\nhold {}\nwait 3 frames\n'
    Path("game.play").write_text('program "game.s"\n' + scenario.format("first", "a"))
    assert cli("test", "--accept-findings").exit_code == 0
    scenarios = [scenario.format(n, key) for n, key in enumerate(["up", "up", "a", "up", "b", "a"])]
    Path("game.play").write_text('program "game.s"\n' + "".join(scenarios))

    def played(jobs):
        document = json.loads(cli("test", "--json", "-j", jobs, "--gif", "films").stdout)
        return [one | {"seconds": 0} for one in document["scenarios"]], document["accepted"]

    shared = played(2)
    assert len(list(Path("films").iterdir())) == 6
    assert [one["status"] for one in shared[0]] == ["passed"] * 4 + ["failed", "passed"]
    assert shared == played(1)


def test_a_process_takes_up_work_where_another_kind_begins_if_it_can():
    share = parallel._Share(20, firsts=[3, 7, 18])
    assert [share.claim(wanted) for wanted in (0, 20, 8, 0, 19, 20)] == [0, 7, 8, 18, 19, 13]
