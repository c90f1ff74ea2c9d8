"""The parts of a situation that can be chosen or grouped by, and a choice of them, which players call a spot."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode

from theread.hands.tables import among, every, group_by_edges
from theread.poker.bet_sizes import FIRST_BETS
from theread.poker.hand import STREETS
from theread.poker.lines import BET_NAMES
from theread.poker.positions import POSITIONS
from theread.poker.stacks import DEPTHS, TABLE_EDGES, TABLES
from theread.poker.steps import ACTIONS, FACING, LONGEST_PATH, POT_TYPES, PREFLOP_FACING
from theread.poker.textures import HIGH_CARDS, SUITEDNESS, TEXTURES

NONE = "none"  # This names the group of the decisions that lack a part, such as a size where there is no bet.
_ALIASES = {
    "headsup": "2",
    "donk": "lead",
    "float": "stab",
    "ip": "in",
    "oop": "out",
    "x": "check",
    "b": "bet",
    "c": "call",
    "r": "raise",
}


@dataclass(frozen=True, slots=True)
class Part:
    """`sql` gives each step's place in `names`, or -1. Each of `groups` stands for several names."""

    title: str
    sql: str
    names: tuple[str, ...]
    words: str = "{}"
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def options(self) -> tuple[str, ...]:
        return (*self.names, *self.groups)

    def spelled(self, typed: str) -> str:
        for name in self.options:
            if _bare(name) == _bare(typed):
                return name
        raise ValueError(f"{self.title.lower()} is one of: {', '.join(self.options)}; not {typed[:40]!r}")

    def codes(self, name: str) -> list[int]:
        return [self.names.index(each) for each in self.groups.get(name, (name,))]

    def takes(self, typed: str) -> bool:
        with suppress(ValueError):
            return bool(self.spelled(typed))
        return False

    def name_of(self, code: int) -> str:
        return self.names[code] if code >= 0 else NONE


@dataclass(frozen=True, slots=True)
class Actions(Part):
    """Its value is a list of actions, such as "bet, check, bet", which is stored as their digits after `start`."""

    longest: int = 3
    start: str = "0"

    def spelled(self, typed: str) -> str:
        if _bare(typed) == NONE:
            return NONE
        said = [_bare(word) for word in re.findall(r"[^\s,/-]+", typed)]
        if not 0 < len(said) <= self.longest or not set(said) <= set(self.names):
            listed = ", ".join(self.names)
            raise ValueError(f"{self.title.lower()} is up to {self.longest} of {listed}, or none; not {typed[:40]!r}")
        return ", ".join(said)

    def codes(self, name: str) -> list[int]:
        return [int(self.start + "".join(str(ACTIONS.index(word)) for word in name.split(", ") if word != NONE))]

    def name_of(self, code: int) -> str:
        if not code and self.start != "0":
            return "other"
        return ", ".join(ACTIONS[int(digit)] for digit in str(code).removeprefix(self.start)) or NONE


def _renamed(names: Iterable[str]) -> tuple[str, ...]:
    """Players mean any bet by "bet", so those with no name of their own get another here."""
    return tuple({"bet": "other bet", "raise": "plain raise"}.get(name, name) for name in names)


_SEATS = {"early": POSITIONS[:-4], "late": ("CO", "BTN"), "blinds": ("SB", "BB"), "not-bb": POSITIONS[:-1]}
_RAISED = {"any raised": POT_TYPES[2:-1]}
_BETS, _RAISES = _renamed(BET_NAMES), (*PREFLOP_FACING[2:], *_renamed(FACING[-3:]))
_MOVES, _MULTIWAY = ACTIONS[1:], {"multiway": ("3", "4+")}
PARTS: dict[str, Part] = {
    "street": Part("Street", "street", STREETS, groups={"postflop": STREETS[1:]}),
    "pot_type": Part("Pot type", "pot_type", ("unopened", *POT_TYPES[1:]), "{} pot", _RAISED),
    "facing": Part("Facing", "facing", _renamed(FACING), "facing {}", {"bet": _BETS, "raise": _RAISES}),
    "size": Part("Size faced", "size", FIRST_BETS, "{} size", {"large": FIRST_BETS[2:]}),
    "can": Part("Could make a", "can", _BETS, "chance of a {}"),
    "position": Part("Position", "position", POSITIONS, "from {}", _SEATS),
    "versus": Part("Opponent's position", "versus", POSITIONS, "against {}", _SEATS),
    "side": Part("In or out of position", "(NOT in_position)::TINYINT", ("in", "out"), "{} position"),
    "role": Part("Before the flop", "(NOT raiser)::TINYINT", ("raiser", "not raiser"), "as {}"),
    "in_pot": Part("Players in the pot", "least(live, 4) - 2", ("2", "3", "4+"), "{} in the pot", _MULTIWAY),
    "callers": Part("Callers or limpers", "least(callers, 2)", ("0", "1", "2+"), "{} callers"),
    "dealt": Part("Players dealt in", group_by_edges("players", TABLE_EDGES), TABLES, "{} dealt in"),
    "depth": Part("Effective stack", "depth", DEPTHS, "{} bb deep"),
    "texture": Part("Board", "texture", TEXTURES, "{} board"),
    "suits": Part("Suits", "suits", SUITEDNESS, "{} board"),
    "high_card": Part("High card", "high_card", HIGH_CARDS, "{} high card"),
    "line": Actions("Opponent's line", "line", _MOVES, "opponent's line: {}"),
    "own_line": Actions("Their own line", "own_line", _MOVES, "own line: {}"),
    "path": Actions("Actions since the flop", "path", _MOVES, "since the flop: {}", {}, LONGEST_PATH - 1, "9"),
}  # fmt: skip
_PHRASES = {
    ("facing", "unopened"): "first in",
    ("facing", "no bet"): "with no bet to face",
    ("side", "out"): "out of position",
    ("in_pot", "2"): "heads-up",
    ("in_pot", "multiway"): "multiway",
    ("role", "raiser"): "as the preflop raiser",
    ("role", "not raiser"): "not as the preflop raiser",
    ("pot_type", "bomb pot"): "bomb pot",
    ("position", "not-bb"): "outside the big blind",
    ("callers", "1"): "1 caller",
    ("own_line", NONE): "yet to act",
}


@dataclass(frozen=True, slots=True)
class SpotFilter:
    """It holds some of PARTS, in their order, each with its value as `Part.spelled` gives it."""

    chosen: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, **given: object) -> "SpotFilter":
        """Take the parts as a person types them. A ValueError names a wrong one, and None leaves one out."""
        named = {part_named(name): value for name, value in given.items() if value is not None}
        return cls(tuple((name, PARTS[name].spelled(str(named[name]))) for name in PARTS if name in named))

    @classmethod
    def from_address(cls, address: str) -> "SpotFilter":
        return cls.of(**{name: value for name, value in parse_qsl(address) if name in PARTS})

    @property
    def parts(self) -> dict[str, str]:
        return dict(self.chosen)

    @property
    def address(self) -> str:
        return urlencode(self.chosen)

    @property
    def condition(self) -> str:
        return every(*(among(f"({PARTS[name].sql})", PARTS[name].codes(value)) for name, value in self.chosen))

    def narrowed(self, **given: object) -> "SpotFilter":
        return self.of(**self.parts | given)

    def __str__(self) -> str:
        said = (_PHRASES.get(pair) or _with_article(PARTS[pair[0]].words, pair[1]) for pair in self.chosen)
        return " · ".join(said) or "any decision"


def part_named(typed: str) -> str:
    for name in PARTS:
        if _bare(name) == _bare(typed):
            return name
    raise ValueError(f"a spot has no {typed[:40]!r}; its parts are: {', '.join(PARTS)}")


def grouping(typed: str | Iterable[str]) -> tuple[str, ...]:
    """Read the names of parts to group by, which may be given with commas between them."""
    names = (name for each in ([typed] if isinstance(typed, str) else typed) for name in each.split(","))
    return tuple(dict.fromkeys(part_named(name) for name in names if _bare(name) not in ("", "all")))


def _with_article(words: str, value: str) -> str:
    article = "an" if value[0] in "aeiou" else "a"
    return words.replace("facing {}", "facing a {}").replace(" a {}", f" {article} {{}}").format(value)


def _bare(typed: str) -> str:
    letters = re.sub(r"[^a-z0-9]", "", typed.lower())
    return _ALIASES.get(letters, letters)
