"""The events: their names, their versions, and how a hand is written in one. All of this is a stored format.

An encoder or a decoder names every stored field, in stored order, so no change to a Python class can change what an old
log means. To change what is written, give the event a new version by adding an upcaster to `UPCASTERS`.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from itertools import starmap
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

from theread.poker.games import Limit
from theread.poker.hand import Action, Hand, Kind, Seat
from theread.poker.identity import digest
from theread.store.errors import NewerVersionError

Payload: TypeAlias = dict[str, Any]

IMPORT_STARTED = "import-started"
HAND_RECORDED = "hand-recorded"
HANDS_SUPPLIED = "hands-supplied"
HANDS_REFUSED = "hands-refused"
IMPORT_RESUMED = "import-resumed"
IMPORT_FINISHED = "import-finished"
HANDS_WITHDRAWN = "hands-withdrawn"
IMPORT_WITHDRAWN = "import-withdrawn"
HANDS_CORRECTED = "hands-corrected"
REREAD_FINISHED = "reread-finished"
ZONE_SET = "zone-set"
HERO_NAMED = "hero-named"
NAMES_LINKED = "names-linked"
NAME_UNLINKED = "name-unlinked"
HAND_ANNOTATED = "hand-annotated"
SUMMARIES_SUPPLIED = "summaries-supplied"
TOURNAMENT_ENTERED = "tournament-entered"
STRUCTURE_SAVED = "structure-saved"
MODEL_FITTED = "model-fitted"
WEIGHTS_STORED = "weights-stored"
MODEL_CHOSEN = "model-chosen"
AUDIT_RUN = "audit-run"
TRAIN_ANSWERED = "train-answered"
MATCH_PLAYED = "match-played"
SPOT_SAVED = "spot-saved"
EVENT_LOST = "event-lost"

# A Train answer from the earlier grader keeps its grade, and is told by having none of these.
_SINCE_THE_SOLVER = (
    "verdict", "sizing", "missed", "amount", "best_amount", "baseline", "against", "invested", "opponents", "bet",
    "line", "holding", "exploit",
)  # fmt: skip
# An event's first upcaster turns a payload of version 1 into one of version 2, its second turns 2 into 3, and so on.
UPCASTERS: dict[str, tuple[Callable[[Payload], Payload], ...]] = {
    IMPORT_STARTED: (lambda old: old | {"origin": "", "reading": 1},),
    HAND_RECORDED: (),
    HANDS_SUPPLIED: (),
    HANDS_REFUSED: (),
    IMPORT_RESUMED: (),
    IMPORT_FINISHED: (lambda old: old | {"mostly_refused": []},),
    HANDS_WITHDRAWN: (),
    IMPORT_WITHDRAWN: (),
    HANDS_CORRECTED: (),
    REREAD_FINISHED: (),
    ZONE_SET: (),
    HERO_NAMED: (),
    NAMES_LINKED: (),
    NAME_UNLINKED: (),
    HAND_ANNOTATED: (),
    SUMMARIES_SUPPLIED: (),
    TOURNAMENT_ENTERED: (),
    STRUCTURE_SAVED: (),
    MODEL_FITTED: (lambda old: old | {"weights": None, "whole": 0, "added": 0},),
    WEIGHTS_STORED: (),
    MODEL_CHOSEN: (),
    AUDIT_RUN: (),
    # An answer holds a hand, so it needs a new version whenever HAND_RECORDED gets one.
    TRAIN_ANSWERED: (lambda old: old | {"graded": dict.fromkeys(_SINCE_THE_SOLVER) | old["graded"]},),
    MATCH_PLAYED: (),
    SPOT_SAVED: (),
    EVENT_LOST: (),
}

# A user may enter these about a tournament. Amounts are in the units of `money`, and `prizes` is a list of them.
ENTERED: dict[str, type] = {
    "name": str, "started_at": str, "money": str, "buy_in": int, "fee": int, "entries": int, "rebuys": int,
    "entrants": int, "place": int, "prize": int, "bounties": int, "ticket": str, "prizes": list, "chips": int,
}  # fmt: skip

_limit = cache(Limit)
to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Event(NamedTuple):
    """An event that is ready to append, with its payload as JSON of the current version."""

    name: str
    subject: str
    key: str  # The subject and the key together are the idempotency key.
    payload: str
    source: str | None = None

    @classmethod
    def of(cls, name: str, subject: str, key: str, **payload: Any) -> "Event":
        return cls(name, subject, key, to_json(payload))


def current_version(name: str) -> int:
    return len(UPCASTERS[name]) + 1


def upcast(name: str, version: int, payload: str) -> str:
    """Bring a stored payload to its event's current version. Every reader of the log goes through this."""
    if name not in UPCASTERS or version > current_version(name):
        raise NewerVersionError(
            "an event in the database was written by a newer version of The Read; upgrade to open it"
        )
    for upcaster in UPCASTERS[name][version - 1 :]:
        payload = to_json(upcaster(json.loads(payload)))
    return payload


def spot_key(hand: str, players: Iterable[Sequence[object]], origin: Sequence[object] | None) -> str:
    """Digest a Train spot's encoded parts. Answers are keyed by this, so the text that is hashed never changes."""
    if origin:
        return digest(ascii(tuple(origin[:2])))
    player = "Player(site={!a}, name={!a}, stake={!a}, anonymous={!a}, account={!a}, simulated={!a})"
    return digest(f"({hand!a}, ({', '.join(player.format(*each) for each in players)}))")


def encode_hand(hand: Hand) -> str:
    """Write a hand as JSON, leaving out the optional fields that are empty. A copy's key is a digest of this text."""
    stored = {
        "game": hand.game,
        "limit": hand.limit,
        "small_blind": hand.small_blind,
        "big_blind": hand.big_blind,
        "min_bet": hand.min_bet,
        "seats": list(map(encode_seat, hand.seats)),
        "showdown": hand.showdown,
    }
    optional: tuple[tuple[str, object, object], ...] = (
        ("big_bet", hand.big_bet, 0),
        ("rake", hand.rake, None),
        ("added", hand.added, 0),
        ("site", hand.site, ""),
        ("number", hand.number, ""),
        ("key", hand.key, ""),
        ("played_at", hand.played_at, ""),
        ("currency", hand.currency, ""),
        ("table", hand.table, ""),
        ("table_size", hand.table_size, 0),
        ("tournament", hand.tournament, ""),
        ("simulated", hand.simulated, False),
        ("details", hand.details, {}),
        ("local_time", hand.local_time, _usually_local(hand.site, hand.key, hand.played_at)),
        ("kept_id", hand.kept_id, ""),
    )
    stored |= {name: value for name, value, empty in optional if value != empty}
    return f'{to_json(stored)[:-1]},"actions":[{",".join(map(_action_json, hand.actions))}]}}'


def decode_hand(payload: str) -> Hand:
    stored = json.loads(payload)
    site, key, played_at = stored.get("site", ""), stored.get("key", ""), stored.get("played_at", "")
    return Hand(
        game=stored["game"],
        limit=_limit(stored["limit"]),
        small_blind=stored["small_blind"],
        big_blind=stored["big_blind"],
        min_bet=stored["min_bet"],
        seats=tuple(map(_decode_seat, stored["seats"])),
        actions=tuple(starmap(_decode_action, stored["actions"])),
        showdown=stored["showdown"],
        big_bet=stored.get("big_bet", 0),
        rake=stored.get("rake"),
        added=stored.get("added", 0),
        site=site,
        number=stored.get("number", ""),
        key=key,
        played_at=played_at,
        currency=stored.get("currency", ""),
        table=stored.get("table", ""),
        table_size=stored.get("table_size", 0),
        tournament=stored.get("tournament", ""),
        simulated=stored.get("simulated", False),
        details=stored.get("details", {}),
        local_time=stored.get("local_time", _usually_local(site, key, played_at)),
        kept_id=stored.get("kept_id", ""),
    )


def _usually_local(site: str, key: str, played_at: str) -> bool:
    """A record that does not say whether its time has a zone means this, so the first release's records say it too.

    GGPoker and 888 write no zone, and neither did WPN before its software of May 2019. A converter's copy has no key.
    """
    return bool(key and played_at) and (site in ("GGPoker", "888poker") or (site == "WPN" and played_at < "2019-05-22"))


encode_seat: Callable[[Seat], tuple[object, ...]] = attrgetter(
    "name", "stack", "cards", "paid", "won", "number", "hero", "anonymous", "side_payment", "account"
)


def _decode_seat(stored: list[Any]) -> Seat:
    name, stack, cards, paid, won, number, hero, anonymous, side_payment, account = stored
    return Seat(
        name=name, stack=stack, cards=cards, paid=paid, won=won, number=number, hero=hero, anonymous=anonymous,
        side_payment=side_payment, account=account,
    )  # fmt: skip


def encode_action(action: Action) -> tuple[object, ...]:
    return action.kind, action.seat, action.amount, action.cards


# Most actions are the same few, so both directions are cached.
@lru_cache(maxsize=1 << 14)
def _action_json(action: Action) -> str:
    return f'["{action.kind}",{action.seat:d},{action.amount:d},{to_json(action.cards)}]'


@lru_cache(maxsize=1 << 14)
def _decode_action(kind: Kind, seat: int, amount: int, cards: str) -> Action:
    return Action(kind=kind, seat=seat, amount=amount, cards=cards)
