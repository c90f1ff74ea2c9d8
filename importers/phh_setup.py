"""What a PHH hand states before the first card: the game, the stacks and the forced bets."""

from functools import lru_cache
from typing import Any, NamedTuple

from theread.importers.phh_fields import (
    STUD,
    VARIANTS,
    FieldError,
    Fields,
    amount,
    each,
    flag,
    one,
    positive,
    signed,
    stack,
    text,
)
from theread.poker.games import GAMES, Limit
from theread.poker.hand import POSTS, Action, Kind

BLINDS = ("small-blind", "big-blind", "straddle")


class Setup(NamedTuple):
    game: str
    limit: Limit
    stacks: list[int | None]
    posts: tuple[Action, ...]  # in full, though a stack may be too short for them
    small_blind: int  # in stud, the bring-in
    big_blind: int
    min_bet: int
    big_bet: int
    added: int


def read_setup(fields: Fields) -> Setup:
    game, limit = one(fields, "variant", _variant)
    if game in GAMES and ("_game" in fields or "_limit" in fields):
        game, limit = one(fields, "_game", _game, game), one(fields, "_limit", Limit, limit)
    stacks = each(fields, "starting_stacks", stack)
    count = len(stacks)
    if not 2 <= count <= 10:
        raise FieldError("starting_stacks", f"a hand needs 2 to 10 players, and this one has {count}")
    if 0 in stacks:
        raise FieldError("starting_stacks", f"player {stacks.index(0) + 1} starts with no chips")
    if limit is Limit.FIXED:
        min_bet, big_bet = one(fields, "small_bet", positive), one(fields, "big_bet", positive)
    else:
        min_bet, big_bet = one(fields, "min_bet", positive), 0
    antes = _forced(fields, "antes", amount, count)
    blinds = () if game in STUD else _forced(fields, "blinds_or_straddles", signed, count)
    posts, small_blind, big_blind = _blinds(blinds, min_bet)
    if game in STUD:
        small_blind = one(fields, "bring_in", amount)
    if any(antes):
        short = min(filter(None, stacks), default=antes[0]) < antes[0]
        posts = _antes(antes, short, one(fields, "ante_trimming_status", flag, False)) + posts
    if "_posts" in fields:
        posts = tuple(each(fields, "_posts", _post))
        if any(not 0 <= post.seat < count for post in posts):
            raise FieldError("_posts", "_posts names a player who is not in the hand")
    added = one(fields, "_added", amount, 0)
    return Setup(game, limit, stacks, posts, small_blind, big_blind, min_bet, big_bet, added)


def first_to_act(bets: list[int], posts: tuple[Action, ...]) -> int:
    """The seat after the largest blind or straddle that was put in, or the last of equals."""
    last = (1, -1)
    for kind, seat, _, _ in posts:
        if kind in BLINDS and (bets[seat], seat) > last:
            last = bets[seat], seat
    return (last[1] + 1) % len(bets)


def _forced(fields: Fields, name: str, read: Any, count: int) -> tuple[int, ...]:
    """By seat. Heads-up, PHH lists the button's first."""
    values: list[int] = each(fields, name, read, count)
    return tuple(values[::-1] if count == 2 else values)


@lru_cache(maxsize=1024)
def _blinds(blinds: tuple[int, ...], min_bet: int) -> tuple[tuple[Action, ...], int, int]:
    """The posts, the small blind and the big blind."""
    order = [1, 0] if len(blinds) == 2 else range(len(blinds))
    live = sorted((seat for seat in order if blinds[seat] > 0), key=blinds.__getitem__)
    # With no small blind, the lowest is the big blind, and any others are straddles.
    small = len(live) > 1 and (sorted(live[:2]) == [0, 1] or blinds[live[0]] < min_bet)
    kinds: list[Kind] = ["small-blind", "big-blind"] if small else ["big-blind"]
    posts = [Action(kinds[i] if i < len(kinds) else "straddle", seat, blinds[seat]) for i, seat in enumerate(live)]
    late = [Action("post", seat, -blind) for seat, blind in enumerate(blinds) if blind < 0]
    return (*posts, *late), posts[0].amount if small else 0, posts[small].amount if posts else min_bet


@lru_cache(maxsize=1024)
def _antes(antes: tuple[int, ...], short: bool, trimmed: bool) -> tuple[Action, ...]:
    uniform = len(set(antes)) == 1
    if trimmed and not uniform:  # the part of the largest ante that no one matches goes back
        antes = tuple(min(ante, sorted(antes)[-2]) for ante in antes)
    matched = trimmed or (uniform and not short)
    return tuple([Action("ante" if matched else "table-ante", seat, ante) for seat, ante in enumerate(antes) if ante])


def _variant(value: Any) -> tuple[str, Limit]:
    if variant := VARIANTS.get(value) or VARIANTS.get(text(value).strip().upper()):
        return variant
    raise ValueError(f"{value!r:.40} is not one of {', '.join(VARIANTS)}")


def _game(value: Any) -> str:
    if value not in GAMES:
        raise ValueError(f"{value!r:.40} is not one of {', '.join(GAMES)}")
    return text(value)


def _post(value: Any) -> Action:
    match text(value).split():
        case [player, kind, size] if kind in POSTS and player[0] == "p" and player[1:].isdecimal():
            return Action(kind, int(player[1:]) - 1, amount(size))  # type: ignore[arg-type]
    raise ValueError(f"{value!r:.40} is not a post such as 'p3 dead-blind 0.5'")
