"""A hand's game, forced bets and actions, as PHH's fields."""

from math import inf

from theread.importers.phh_fields import STUD, VARIANTS, Fields
from theread.importers.phh_setup import BLINDS, first_to_act, read_setup
from theread.poker import money
from theread.poker.games import GAMES, Limit
from theread.poker.hand import DECISIONS, POSTS, Action, Hand, IllegalHandError
from theread.poker.table import Table

_CODES = {game: code for code, game in VARIANTS.items()}
_VERBS = {"fold": "f", "check": "cc", "call": "cc", "bring-in": "pb", "muck": "sm"}


def game_and_actions(hand: Hand) -> Fields:
    posts = [action for action in hand.actions if action.kind in POSTS]
    fields = _game(hand) | _forced_bets(hand, posts) | _bet_sizes(hand)
    fields["starting_stacks"] = [inf if seat.stack is None else money.to_decimal(seat.stack) for seat in hand.seats]
    if hand.added:
        fields["_added"] = money.to_decimal(hand.added)
    if hand.game not in GAMES:
        return fields | {"actions": _stud_and_draw(hand)}
    table, implied = Table(hand.limit, [seat.stack for seat in hand.seats], hand.min_bet), read_setup(fields).posts
    for kind, seat, amount, _ in implied:
        table.post(kind, seat, amount)
    if table.actions != posts:
        fields["_posts"] = [f"p{seat + 1} {kind} {money.spell(amount)}" for kind, seat, amount, _ in posts]
    table = Table(hand.limit, [seat.stack for seat in hand.seats], hand.min_bet, hand.big_bet, hand.added)
    for kind, seat, amount, _ in posts:
        table.post(kind, seat, amount)
    table.start(first_to_act(table.bets, tuple(posts)))
    opening = next((action.kind for action in hand.actions if action.kind in DECISIONS or action.kind == "board"), None)
    if opening == "board" and table.pending:
        fields["_bomb_pot"] = True
    elif opening and (recorded := Table.before(hand)).actor != table.actor:
        fields["_first_to_act"] = (recorded.actor or 0) + 1
        table = recorded
    return fields | _community(hand, table)


def _game(hand: Hand) -> Fields:
    """The variant, or the nearest one that PHH has."""
    if code := _CODES.get((hand.game, hand.limit)):
        return {"variant": code}
    game = GAMES[hand.game]
    if hand.limit is Limit.FIXED:
        code = "FO/8" if game.plays_two else "FT"
    else:
        code = "PO" if game.plays_two else "NS" if game.short_deck else "NT"
    fields = {"variant": code, "_game": hand.game, "_limit": hand.limit.value}
    return {name: value for name, value in fields.items() if value not in VARIANTS[code]}


def _bet_sizes(hand: Hand) -> Fields:
    if hand.limit is not Limit.FIXED:
        return {"min_bet": money.to_decimal(hand.min_bet)}
    return {"small_bet": money.to_decimal(hand.min_bet), "big_bet": money.to_decimal(hand.big_bet)}


def _forced_bets(hand: Hand, posts: list[Action]) -> Fields:
    """PHH lists what each seat owes, and not the less that a short stack put in."""
    antes, blinds = [0] * len(hand.seats), [0] * len(hand.seats)
    left = [money.UNLIMITED if seat.stack is None else seat.stack for seat in hand.seats]
    full_ante = max((post.amount for post in posts if post.kind in ("ante", "table-ante")), default=0)
    owed = {"small-blind": hand.small_blind, "big-blind": hand.big_blind, "ante": full_ante, "table-ante": full_ante}
    for kind, seat, amount, _ in posts:
        left[seat] -= amount
        size = amount if left[seat] else max(amount, owed.get(kind, 0))
        if kind in BLINDS or kind == "post":
            blinds[seat] = (abs(blinds[seat]) + size) * (-1 if kind == "post" and blinds[seat] <= 0 else 1)
        else:
            antes[seat] += size
    kinds = {post.kind for post in posts}
    step = -1 if len(antes) == 2 else 1
    fields: Fields = {}
    if "ante" in kinds and not kinds & {"table-ante", "dead-blind"}:
        fields["ante_trimming_status"] = True
    fields["antes"] = [money.to_decimal(ante) for ante in antes[::step]]
    if hand.game in STUD:
        fields["bring_in"] = money.to_decimal(hand.small_blind)
    else:
        fields["blinds_or_straddles"] = [money.to_decimal(blind) for blind in blinds[::step]]
    return fields


def _community(hand: Hand, table: Table) -> Fields:
    """An action that would not read back from its plain notation is also listed in `_exact_actions`."""
    lines = [f"d dh p{index} {seat.cards}" for index, seat in enumerate(hand.seats, 1)]
    exact: list[str] = []
    shown: dict[int, str] = {}
    for action in hand.actions[len(table.actions) :]:
        kind, seat, amount, cards = action
        if kind == "board":
            plain, words = seat == 0 and len(table.boards) == 1, f"{seat + 1} {cards}"
            lines.append(f"# board {seat + 1}: {cards}" if seat else f"d db {cards[len(table.boards[0]) :]}")
        elif kind == "show":
            plain, words = bool(cards.strip("?")) and shown.get(seat) != cards, f"p{seat + 1} {cards}"
            shown[seat] = cards
            lines.append(f"p{seat + 1} sm {cards}".rstrip())
        elif kind == "muck":
            plain, words = not cards and (table.folded[seat] or table.betting_over), f"p{seat + 1} {cards}"
            lines.append(f"p{seat + 1} sm")
        else:
            lines.append(_decision(action, table.bets[seat]))
            if not _plays_plainly(table, action):
                exact.append(f"{len(lines)} {kind} p{seat + 1} {money.spell(amount)}")
                table.apply(action)
            continue
        if not plain:
            exact.append(f"{len(lines)} {kind} {words}".rstrip())
        table.apply(action)
    return {"actions": lines, "_exact_actions": exact} if exact else {"actions": lines}


def _plays_plainly(table: Table, action: Action) -> bool:
    """Make the move as a reader would, if that gives this very action."""
    kind, seat, amount, _ = action
    try:
        if kind == "fold":
            table.fold(seat)
        elif kind == ("raise" if table.top else "bet"):
            table.raise_to(seat, table.bets[seat] + amount)
        elif seat == table.actor and amount == table.to_call(seat) and kind == ("call" if amount else "check"):
            table.check_or_call(seat)
        else:
            return False
    except IllegalHandError:
        return False
    return True


def _decision(action: Action, bet_so_far: int) -> str:
    verb = _VERBS.get(action.kind) or f"cbr {money.spell(bet_so_far + action.amount)}"
    return f"p{action.seat + 1} {verb}"


def _stud_and_draw(hand: Hand) -> list[str]:
    lines, bets, begun = [], [0] * len(hand.seats), False
    for action in hand.actions:
        kind, seat, amount, cards = action
        if kind in ("deal", "discard", "show"):
            verb = {"deal": "d dh {}", "discard": "{} sd", "show": "{} sm"}[kind].format(f"p{seat + 1}")
            lines.append(f"{verb} {cards}".rstrip())
            if begun:
                bets = [0] * len(bets)
        elif kind not in POSTS:
            lines.append(_decision(action, bets[seat]))
            begun = True
        if kind != "ante" and kind != "table-ante":
            bets[seat] += amount
    return lines
