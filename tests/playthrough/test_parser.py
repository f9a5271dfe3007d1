import random
import re
from pathlib import Path

import pytest

from gbakit.errors import InputError
from gbakit.playthrough import known_lines, lines, parser
from gbakit.playthrough import script as s
from gbakit.playthrough.lines import parse_line
from gbakit.program.values.parsing import parse_value
from gbakit.program.values.syntax import Name, spell

MANUAL = (Path(__file__).parents[2] / "docs" / "play.md").read_text(encoding="utf-8")
SCRIPT = """\
program "game.s"  # the program
allow one

steps "start"
    allow two
    tap start

@ A comment as in assembly.
scenario "first" with save "saves\\old.sav"
    do "start"
    hold a + right until hero_x >= 20 within 30 frames else "é # not a comment"

scenario 'say "second"'
    wait 1 frame
"""


def examples(section):
    table = MANUAL.split(f"## {section}\n\n")[1].split("\n\n")[0]
    return re.findall("`(.*?)`", "".join(re.findall(r"(?m)^\| `.*? \|", table)))


def test_a_script_becomes_scenarios():
    script = parser.parse(SCRIPT, Path("here/game.play"))
    first, second = script.scenarios
    assert script.program == Path("here/game.s")
    assert (first.line, first.last_line, first.save) == (9, 11, Path("here/saves/old.sav"))
    assert [(step.line, step.via) for step in first.steps] == [(6, 10), (11, None)]
    assert (first.allowed, second.allowed) == ({"one", "two"}, {"one"})
    assert first.steps[1].action.keys == 0b10001
    assert first.steps[1].action.message == "é # not a comment"
    assert second.name == 'say "second"'


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, newline, encoding):
    path = tmp_path / "meu joguinho é.play"
    path.write_text(SCRIPT.replace("    ", "\t\xa0"), encoding, newline=newline)
    assert parser.load(path) == parser.parse(SCRIPT, path)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_is_named(tmp_path, encoding):
    (tmp_path / "a.play").write_text(SCRIPT, encoding)
    with pytest.raises(InputError, match="UTF-8"):
        parser.load(tmp_path / "a.play")


@pytest.mark.parametrize("line", examples("Steps"))
def test_each_step_in_the_manual_parses_with_keywords_in_any_case(line):
    keywords = r"\b(?!hero_x|check_goal|divide|game_over|panic)[a-z]\w*\b(?![^\"]*\"$)"
    assert parse_line(re.sub(keywords, lambda word: word[0].upper(), line)) == parse_line(line)


@pytest.mark.parametrize(
    "text",
    [
        *examples("Values"),
        "a - (b - c) * -(d + 1)",
        "not (a or b) and (c == 1) == d",
        "word[&a * 2]",
    ],
)
def test_a_value_is_spelt_so_that_it_reads_back(text):
    assert parse_value(spell(parse_value(text))) == parse_value(text)


@pytest.mark.parametrize("name", ["frames", "to", "for", "not_yet", "words", "screen", "log", "a"])
def test_a_symbol_can_be_named_like_a_keyword(name):
    assert parse_line(f"wait until {name} within {name} frames") == s.WaitUntil(*[Name(name)] * 2)


@pytest.mark.parametrize(
    ("line", "says", "column"),
    [
        ("expcet x", "did you mean 'expect'", 1),
        ("expectx == 1", "cannot start with 'expectx'", 1),
        ("expect x = 3", "compare with '=='", 10),
        ("expect x == #3", "a number has no '#'", 13),
        ("expect x && y", "'and'", 10),
        ("expect !x", "'not'", 8),
        ('expect x "why"', "put 'else' before", 10),
        ("expect x else “why”", "straight quotes", 15),
        ('expect x else "why', "no closing quote", 15),
        ("expect (x", "expected ')', but the line ends", 10),
        ("expect 12ab", "'12ab' is not a number", 8),
        ("expect 0x100000000", "does not fit in 32 bits", 8),
        ("expect pixle(1, 2)", "did you mean 'pixel'", 8),
        ("expect pixel(1)", "takes 2 values", 8),
        ('expect screen matches "game.s"', ".png", 23),
        ("wait until x == 3", "every wait needs a bound", 18),
        ("wait 3 seconds", "expected 'frames', not 'seconds'", 8),
        ("hold rihgt", "did you mean 'right'", 6),
        ("hold a b", "expected '+'", 8),
        ("call f with sp = 1", "r0 to r12", 13),
    ],
)
def test_a_mistake_in_a_line_is_named_and_pointed_at(line, says, column):
    with pytest.raises(InputError) as caught:
        parser.parse(f'scenario "s"\n\t  {line}', "a.play")
    message, shown, caret = str(caught.value).split("\n")[:3]
    assert message.startswith("a.play:2: ") and says in message
    assert (shown, caret) == (f"    {line}", "^".rjust(4 + column))


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "no scenario"),
        ("tap a", ":1: a step belongs to a scenario"),
        ('scenario "s"', ':1: scenario "s" has no steps'),
        ('scenario "s"\ntap a\nscenario "s"', ":3: line 1 already uses this name"),
        ('scenario "s"\nprogram "a.s"', ":2: a script names one program"),
        ('steps "start"\ntap a\nscenario "s"\ndo "strat"', 'did you mean "start"'),
        ('steps "s"\ndo "s"', "cannot do themselves"),
        ('scenario "s"\nexpect ' + "-" * 65 + "1", "limit of 64"),
        ('scenario "s"\nexpect 1' + "+1" * 500, "limit of 64"),
        ('scenario "s"\nexpect ' + "(" * 2001, "limit of 2000"),
        ('scenario "s"\nexpect ' + "1<(" * 25 + "1" + ")<1" * 25, "with 'and'"),
        (
            'steps "0"\ntap a\n'
            + "".join(f'steps "{n + 1}"\ndo "{n}"\ndo "{n}"\n' for n in range(60)),
            "limit of 200,000 steps",
        ),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_in_a_script_is_named(text, says):
    with pytest.raises(InputError, match=re.escape(says)):
        parser.parse(text)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.play").open("wb") as file:
        file.truncate(parser.MOST_BYTES + 1)
    with pytest.raises(InputError, match="limit of 4 MiB"):
        parser.load(tmp_path / "a.play")


def test_any_text_gives_a_script_or_an_error_with_its_place():
    chance = random.Random(1)
    lines = examples("Steps") + [f"expect {value}" for value in examples("Values")]
    pieces = [*re.findall(r"\w+|\S", " ".join(lines)), *"\0\x0c\x85\u2028²٣İ'`\\", "9" * 30, "else"]
    outcomes = set()
    for _ in range(1500):
        words = re.findall(r"\w+|\S|\s", chance.choice(lines))
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(words) + 1)
            words[at : at + chance.randint(0, 2)] = chance.choices(pieces, k=chance.randint(0, 2))
        try:
            parser.parse('scenario "s"\ntap a\n' + "".join(words), "f.play")
            outcomes.add("script")
        except InputError as error:
            outcomes.add(str(error)[:9])
    assert outcomes == {"script", "f.play:3:"}


def test_lines_are_parsed_once_until_they_or_the_parser_change(tmp_path, monkeypatch):
    monkeypatch.setenv("GBAKIT_CACHE", str(tmp_path / "cache"))
    path, parsed = tmp_path / "game.play", []
    text = SCRIPT + "".join(f"    expect `lives` == {number}\n" for number in range(20))
    path.write_text(text)
    first = parser.load(path, cached=True)
    monkeypatch.setattr(lines, "parse_line", lambda line: parsed.append(line) or parse_line(line))
    assert repr(parser.load(path, cached=True)) == repr(first) and not parsed
    path.write_text(text.replace("== 19", "== 99"))
    last = parser.load(path, cached=True).scenarios[-1].steps[-1]
    assert spell(last.action.condition) == "`lives` == 99" and len(parsed) == 1
    monkeypatch.setattr(known_lines, "_parser_digest", lambda: b"another")
    parser.load(path, cached=True)
    assert len(parsed) > 20
