"""PokerNow's CSV logs. A hand's text is the note that `split` wrote, then the hand's rows, oldest first."""

import json
import re
from functools import lru_cache
from typing import Any

from theread.importers import builder, pokernow_moves
from theread.importers.amounts import amount
from theread.importers.entries import LineError
from theread.importers.pokernow_log import split
from theread.importers.pokernow_moves import NAME
from theread.importers.pokernow_rows import DAMAGED, END, STACKS, START, recognise
from theread.importers.transcript import CUT_OFF, Player, Transcript
from theread.poker.games import GAMES, Limit
from theread.poker.hand import Hand
from theread.poker.identity import digest

__all__ = ["recognise", "split", "translate"]

_START = re.compile(rf"{START}([0-9]{{1,12}}) +(?:\(id: ([\w-]+)\))?(.{{,80}}?)\((?:dealer: {NAME}|dead button)\) --")
_GAME = re.compile(r"(no|pot|fixed)?[ -]?limit (?:(?:texas )?hold.?em|(omaha) ?([456])? ?(?:hi(?:gh)?)?([/ -]?lo.*)?)")
_SEAT = re.compile(r'#([0-9]{1,2}) "(.{,200}? @ ([^" ]{1,100}))" \(([0-9.,]+)\)(?: \| |$)')
_LIMITS = {"no": Limit.NO, "pot": Limit.POT, "fixed": Limit.FIXED, None: Limit.FIXED}
_YOURS = "Your hand is "


def translate(text: str) -> Hand:
    note, entries = _parts(text)
    rows = list(zip(note.get("lines") or range(0, -len(entries), -1), entries, strict=True))
    if DAMAGED.strip() in text:
        raise LineError("the row is cut off or damaged", next(at for at, row in rows if DAMAGED.strip() in row))
    if "fault" in note:
        raise LineError(note["fault"])
    if not rows or not entries[0].startswith(START):
        raise LineError("the hand's first rows are missing from the log")
    if not (start := _START.fullmatch(entries[0])):
        raise LineError(f"the row {entries[0][:120]!r} is not understood")
    number, key, game, dealer = start.groups()
    if f"{END}{number} --" not in entries:
        offset, row = next((row for row in rows if END.strip("- #") in row[1]), (rows[-1][0], ""))
        raise LineError(f"the row {row[:120]!r} does not end hand #{number}" if row else CUT_OFF, offset)
    transcript = Transcript(*_game(game), site="PokerNow", number=number, played_at=note["at"], rake=0)
    transcript.table_size, transcript.tournament = 10, note.get("tournament", "")
    seating = _seat(transcript, rows)
    # A spreadsheet may drop the seconds, and the tables of a tournament start together.
    transcript.key = key or f"{re.sub('[-:]', '', note['at'][:16])}-{number}-{digest(seating)[:8]}"
    pokernow_moves.read(transcript, rows[1:], "last" in note)
    _set_button(transcript, dealer)
    _set_stakes(transcript, note["blinds"])
    _deal(transcript, rows, note.get("hero"))
    return builder.build(transcript)


def _parts(text: str) -> tuple[dict[str, Any], list[str]]:
    note, *entries = text.removesuffix("\n").split("\n")
    return json.loads(note), entries


@lru_cache(maxsize=64)
def _game(name: str) -> tuple[str, Limit]:
    name = name.strip(" ()")
    found = _GAME.fullmatch(name.lower() or "no limit hold'em")  # a log that names no game is of the default one
    if not found:
        raise LineError(f"the game {name!r} is not supported")
    limit, omaha, size, low = found.groups()
    return f"omaha{(size or '').strip('4')}{'-hilo' if low else ''}" if omaha else "holdem", _LIMITS[limit]


def _seat(transcript: Transcript, rows: list[tuple[int, str]]) -> str:
    for offset, row in rows:
        if row.startswith(STACKS):
            at = row.index(":") + 2
            while at < len(row):
                if not (found := _SEAT.match(row, at)):
                    raise LineError(f"the seat {row[at : at + 60]!r} is not understood", offset)
                chair, name, account, stack = found.groups()
                transcript.seat(offset, name, Player(name, amount(stack), int(chair), False, account))
                at = found.end()
            return row
    raise LineError("the hand has no row of stacks")


def _set_button(transcript: Transcript, dealer: str | None) -> None:
    players, steps = transcript.players, transcript.steps
    if dealer in players:
        transcript.button = players[dealer].number
    elif not any(step[1] == "big-blind" for step in steps):  # a bomb pot with a dead button
        opener = next((step[2] for step in steps if step[1] in ("check", "to", "fold") and step[2] in players), None)
        transcript.button = players[opener].number - 1 if opener else 0


def _set_stakes(transcript: Transcript, blinds: dict[str, str]) -> None:
    """The blinds as posted, but the table's where none is posted or it takes a player's last chip."""
    stakes = {f"{which}-blind": amount(size) for which, size in blinds.items()}
    spent: dict[str, int] = {}
    for _, verb, label, size, _ in transcript.steps:
        if verb in ("fold", "to", "board"):
            break
        spent[label] = spent.get(label, 0) + size
        if verb in ("small-blind", "big-blind") and label in transcript.players:
            short = spent[label] == transcript.players[label].stack
            stakes[verb] = max(size, stakes.get(verb, 0)) if short else size
    transcript.small_blind, transcript.big_blind = stakes.get("small-blind", 0), stakes.get("big-blind", 0)


def _deal(transcript: Transcript, rows: list[tuple[int, str]], account: str | None) -> None:
    players, steps = transcript.players, transcript.steps
    transcript.hero = next((label for label, player in players.items() if player.account == account), None)
    active = {step[2] for step in steps if step[1] not in ("leave", "side")}
    dealt = [(0, "dealt", label, 0, "") for label in players if label not in active]
    for offset, row in rows:
        if row.startswith(_YOURS):
            try:
                held = pokernow_moves.holding(row[len(_YOURS) :])
            except ValueError as error:
                raise LineError(str(error), offset) from None
            if len(held) != 2 * GAMES[transcript.game].hole_cards:
                raise LineError(f"{row[:60]!r} is not a holding in {GAMES[transcript.game].name}", offset)
            if transcript.hero:
                dealt.append((offset, "dealt", transcript.hero, 0, held))
            else:
                transcript.details["your_hand"] = held
            break
    steps[:0] = dealt
