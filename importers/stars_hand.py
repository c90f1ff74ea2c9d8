"""One hand in PokerStars' layout, as a transcript."""

from collections.abc import Callable

from theread.importers.entries import CancelledHandError, LineError
from theread.importers.stars_file import HEADER
from theread.importers.stars_header import read_header
from theread.importers.stars_lines import Phrases, read_play, read_seats
from theread.importers.stars_summary import read_summary
from theread.importers.transcript import CUT_OFF, Transcript
from theread.poker.games import GAMES, Limit

_SUMMARY = "*** SUMMARY ***"


def transcribe(text: str, phrases: Phrases, is_alias: Callable[[str], object], every_seat: bool = True) -> Transcript:
    lines = list(map(str.strip, text.replace("\xa0", " ").rstrip().split("\n")))
    header = HEADER.match(lines[0])
    if not header:
        raise LineError(CUT_OFF if len(lines) == 1 else "the hand does not start with its number")
    if "Hand cancelled" in lines or "Hand canceled" in lines:
        raise CancelledHandError("the hand was cancelled")
    table = next((offset for offset in range(1, len(lines)) if lines[offset]), 0)
    if table == len(lines) - 1:
        raise LineError(CUT_OFF, table)
    transcript = read_header(lines[0][header.end() :], lines[table] if table else "")
    transcript.number = transcript.key = header[2]
    if _SUMMARY not in lines:
        raise LineError(CUT_OFF, len(lines) - 1)
    end = lines.index(_SUMMARY)
    lines[table] = ""
    read_play(transcript, lines, read_seats(transcript, lines, is_alias), end, phrases)
    read_summary(transcript, lines, end + 1, every_seat)
    if transcript.limit is Limit.FIXED:
        _fixed_stakes(transcript)
    if transcript.game.startswith("omaha"):
        _count_hole_cards(transcript)
    return transcript


def _fixed_stakes(transcript: Transcript) -> None:
    """The stakes of a fixed-limit game are its two bets, unless the posts show them to be its blinds."""
    small, big = transcript.small_blind, transcript.big_blind
    posts = [(verb, amount) for _, verb, _, amount, _ in transcript.steps if verb.endswith("-blind")]
    if small and ("big-blind", big) not in posts and ("small-blind", small) not in posts:
        posted = next((amount for verb, amount in posts if verb == "small-blind"), 0)
        transcript.small_blind = posted if 5 * posted >= 2 * small else small // 2  # which may be short, or dead
        transcript.big_blind, transcript.big_bet = small, big


def _count_hole_cards(transcript: Transcript) -> None:
    """Converters call five-card and six-card Omaha just Omaha."""
    sizes = {len(step[4]) // 2 for step in transcript.steps if step[4] and step[1] != "board"}
    if GAMES[transcript.game].hole_cards == 4 and sizes in ({5}, {6}):
        transcript.game = transcript.game.replace("omaha", f"omaha{max(sizes)}")
