"""An opponent's report is put into the same words on the page and in the terminal."""

import pandas as pd

from theread.hands.filter_words import filter_labels
from theread.hands.filters import choices
from theread.intervals import share
from theread.opponents.advice import FEWEST_OPPORTUNITIES, VERDICTS
from theread.opponents.alpha import Alpha
from theread.opponents.bets import DRAW, RIVER, Makeup
from theread.opponents.evidence import by_outcome
from theread.opponents.report import OpponentReport, judged
from theread.poker.bet_sizes import SIZE_LABELS
from theread.poker.hand import STREETS
from theread.spots.advice import deed, nothing_found
from theread.spots.scan import Scan

BASELINE_TITLES = ("How often they…", "They %", "Baseline %", "Chances")
BASELINE_NOTE = "This is no-limit hold'em, and after the flop only heads-up pots. Intervals are 95%."
RIVER_QUESTION = "Do they bluff the river enough to call?"
ALPHA_NOTE = (
    "α describes the hands that they choose to play, by how they first came in. It is the pool's α, moved to fit how "
    "often they fold, plus what their own hands are worth; an unshown hand is worth less than a seen one. Intervals "
    "are 95%, and counts are of a random sample."
)
BETS_NOTE = (
    "Value is a pair or better made with a hole card; air has neither that nor a draw. Shares are the learned model's "
    "read, corrected by the cards seen, with 95% intervals; counts are of a random sample. The verdict is for a hand "
    "that beats only air, before rake."
)
BET_TITLES = ("Street", "Size", "Bets", "Seen", "Value %", "Draws %", "Air %", "Call needs", "Bluff-catcher")
EVIDENCE_QUESTION = "How well does the model know them?"
EVIDENCE_TITLES = ("Kind of spot", "Their decisions", "Their pool's")
EVIDENCE_NOTE = (
    "The fit has seen so many decisions in each kind of spot, whatever the filters. Where it has few of theirs, it "
    "reads them from their other play and from their pool. Hands from before a change count for less."
)
_SPOT_NAMES = {
    "unraised, early": "Unraised pot, early seat",
    "unraised, late": "Unraised pot, cutoff or button",
    "unraised, small blind": "Unraised pot, small blind",
    "option": "Unraised pot, free to check",
    "facing a raise": "Facing a raise after the flop",
    "facing a re-raise": "Facing a 3-bet or more",
}
_HABITS = {
    "plays": "call or raise {} of the time that they must pay before the flop",
    "raises": "raise {} of the hands that they play before the flop",
    "bets": "bet {} of the time after the flop when nobody has bet",
    "folds": "fold to {} of bets after the flop",
    "raises bets": "raise {} of the bets that they do not fold to",
}


def no_advice(report: OpponentReport) -> str:
    return "These filters rule out advice." if by_outcome(report.filters) else nothing_found(report.scanned)


def subtitle(report: OpponentReport) -> str:
    row = report.row
    site = f" on {row['site']}" if row["site"] and not row["simulated"] else ""
    return f"{row['hands']:,} {'seat' if row['pool'] else 'hand'}{'s' * (row['hands'] != 1)}{site}"


def labels(report: OpponentReport) -> list[str]:
    row = report.row
    kinds = ["Simulated"] * row["simulated"] + ["Pool of anonymous seats"] * row["pool"]
    return [*kinds, f"{report.style.name} in {report.style.table}"] if report.style else kinds


def other_tables(report: OpponentReport) -> str:
    """Say how they play each game and size of table, if the figures blend several."""
    common = [style for style in report.styles if style.vpip is not None and style.hands >= FEWEST_OPPORTUNITIES]
    said = (
        f"{style.vpip:.0%} of {style.hands:,} hands in {style.table}" + f" ({style.name})".lower() * bool(style.name)
        for style in common[:5]
    )
    return f"The statistics blend unlike games. They play {'; '.join(said)}." if len(common) > 1 else ""


def baseline_rows(scanned: Scan) -> list[tuple[str, str, str, str]]:
    """Fill the columns of BASELINE_TITLES."""
    return [
        (
            deed(each).capitalize(),
            share_text(each.share, each.low, each.high),
            f"{100 * each.baseline:.0f}",
            f"{each.n:,}",
        )
        for each in scanned.common
    ]


def filters_in_use(report: OpponentReport) -> str:
    filters = report.filters
    labels = filter_labels(filters, {} if filters.opponent is None else choices(report.db).players)
    del labels["player"]
    return f"Filters: {' · '.join(labels.values())}." if labels else ""


def change(report: OpponentReport) -> str:
    """Say how the player has changed, if the fit found that they have."""
    if not (found := report.fitted.change):
        return ""

    def detail(rate: float, chances: int) -> str:
        _, low, high = share(pd.Series([rate]) * chances, pd.Series([float(chances)]))
        return f"{low[0]:.0%} to {high[0]:.0%} in {chances:,} chances"

    return (
        f"They have changed. Since about {found.day} they {_HABITS[found.habit].format(f'{found.after:.0%}')}, "
        f"against {found.before:.0%} before. The grids show how they play now, while the statistics count all "
        f"hands alike. (95% intervals: {detail(found.after, found.chances_after)} since, and "
        f"{detail(found.before, found.chances_before)} before.)"
    )


def evidence_rows(report: OpponentReport) -> list[tuple[str, str, str]]:
    """Fill the columns of EVIDENCE_TITLES. There are no rows without a fit that counted them."""
    rows = [(_spot_name(name), f"{own:,}", f"{shared:,}") for name, own, shared in report.evidence]
    return rows if report.fitted.tally else []


def _spot_name(situation: str) -> str:
    return _SPOT_NAMES.get(situation) or situation.capitalize().replace("unbet", "no bet yet").replace(
        "initiative", "no bet yet, as the last raiser"
    )


def alpha_sample(own: Alpha, pool: Alpha | None, players: int) -> str:
    sample = f"{own.hands:,} played and {own.known:,} seen, worth {own.effective or 0:,.0f} seen hands."
    if pool is None:
        return sample
    others = f"{pool.hands:,} hands of {players:,} other player{'s' * (players != 1)}"
    return f"{sample} " + (
        f"The pool's α weighs {pool.alpha.sum():.0f}, from {others}." if pool.hands else "No pool was found here."
    )


def share_text(mean: float, low: float, high: float) -> str:
    return f"{100 * mean:.0f} ({100 * low:.0f}-{100 * high:.0f})"


def bet_cells(report: OpponentReport, row: Makeup) -> list[str]:
    """Fill the columns of BET_TITLES."""
    shares = list(map(share_text, row.shares, row.low, row.high))
    shares[DRAW] = "-" if row.street == RIVER else shares[DRAW]
    counts = STREETS[row.street].title(), SIZE_LABELS[row.size], f"{row.bets:,}", f"{row.known:,}"
    return [*counts, *shares, f"{row.price:.0%}", VERDICTS.get(judged(report, row) or "", "")]
