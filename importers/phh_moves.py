"""PHH's action notation."""

import re
from typing import Any, NamedTuple

from theread.importers.phh_fields import FieldError, Fields, amount, each, text
from theread.poker import cards
from theread.poker.hand import DECISIONS, Action

_SEATS = {f"p{seat + 1}": seat for seat in range(99)}
_PLAIN_DEAL = re.compile(r"d (?:db|dh (p[1-9])) ((?:[2-9TJQKA][cdhs])+)")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:,\d{3}){2,}(?:\.\d+)?|,\d{3}\.\d+)")  # "1,500" alone could be 1.5


class Move(NamedTuple):
    verb: str  # as PHH spells it; "" for a comment; or a kind of action, for one of `_exact_actions`
    seat: int = 0
    amount: int = 0
    cards: str = ""


class _Moves(dict[str, Move]):
    """Most actions are spelled as one before them was. Long ones are not kept, which bounds the memory."""

    def __missing__(self, action: str) -> Move:
        move = _move(action)
        if len(self) > 2**17:
            self.clear()
        if len(action) < 32:
            self[action] = move
        return move


_MOVES = _Moves()


def read_moves(fields: Fields) -> list[Move]:
    actions = fields.get("actions")
    if type(actions) is not list:
        raise FieldError("actions", "the field actions is missing" if actions is None else "actions must be an array")
    moves: list[Move] = []
    try:
        moves.extend(map(_MOVES.__getitem__, actions))
    except TypeError:
        raise FieldError("actions", f"the action {actions[len(moves)]!r:.60} is not a string") from None
    except ValueError as error:
        raise faulty(fields, len(moves), error) from None
    if "_exact_actions" in fields:
        for index, action in each(fields, "_exact_actions", _exact):
            if not 0 <= index < len(moves):
                raise FieldError("_exact_actions", f"_exact_actions: there is no action {index + 1}")
            moves[index] = Move(*action)
    return moves


def faulty(fields: Fields, index: int, reason: object) -> FieldError:
    return FieldError("actions", f"action {index + 1}, {fields['actions'][index][:60]!r}: {reason}", index)


def _move(action: str) -> Move:
    if type(action) is not str:
        raise TypeError
    if dealt := _PLAIN_DEAL.fullmatch(action):  # nearly all that the memo has not seen
        return Move("dh", _SEATS[dealt[1]], 0, dealt[2]) if dealt[1] else Move("db", 0, 0, dealt[2])
    code = action.partition("#")[0]
    words = code.split()  # cards keep their case, since the standard spelling is the quickest to read
    match code.lower().split():
        case []:
            return Move("")
        case ["d", "db", _, *_]:
            return Move("db", 0, 0, cards.normalise("".join(words[2:])))
        case ["d", "dh", player, _, *_]:
            return Move("dh", _seat(player), 0, cards.normalise("".join(words[3:])))
        case [player, "f" | "cc" | "pb" as verb]:
            return Move(verb, _seat(player))
        case [player, "cbr", size]:
            if "," in size and not _GROUPED.fullmatch(size):
                raise ValueError("a comma in an amount is ambiguous; write 1500 or 1.5")
            return Move(
                "cbr",
                _seat(player),
                amount(int(size) if size.isdecimal() and len(size) < 14 else size.replace(",", "")),
            )
        case [player, "sm", "-"]:
            return Move("sm", _seat(player), 0, "-")
        case [player, "sm" | "sd" as verb, *_]:
            return Move(verb, _seat(player), 0, cards.normalise("".join(words[2:])))
    raise ValueError("this is not an action in PHH notation")


def _seat(player: str) -> int:
    if player in _SEATS:
        return _SEATS[player]
    raise ValueError(f"{player[:20]!r} is not a player, such as p1")


def _exact(value: Any) -> tuple[int, Action]:
    """``"12 call p3 0.5"``, ``"20 board 2 AhKdQs2c3d"`` or ``"21 muck p1 AhKd"``, counting actions from 1."""
    match text(value).split():
        case [place, kind, player, size] if kind in DECISIONS:
            return int(place) - 1, Action(kind, _seat(player), amount(size))  # type: ignore[arg-type]
        case [place, "board", board, dealt]:
            return int(place) - 1, Action("board", _seat(f"p{board}"), 0, cards.normalise(dealt))
        case [place, "show" | "muck" as kind, player, *named]:
            return int(place) - 1, Action(kind, _seat(player), 0, cards.normalise("".join(named)))
    raise ValueError(f"{value!r:.40} is not an action such as '12 call p3 0.5'")
