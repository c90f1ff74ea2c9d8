"""The opponent report as HTML: its parts for the page, and the whole as one file to save."""

import re
from collections.abc import Sequence
from datetime import date
from html import escape
from itertools import zip_longest

from theread.dashboard.links import spot_url
from theread.dashboard.theme import style_html
from theread.dashboard.widgets.blocks import heading_html, link_html, name_html, note_html, notice_html
from theread.dashboard.widgets.ranges import grid_html
from theread.dashboard.widgets.statistics import statistic_tile
from theread.hands.results import LABELS
from theread.opponents import words
from theread.opponents.advice import MOST_ADVICE
from theread.opponents.alpha import Alpha
from theread.opponents.report import LineRange, OpponentReport, hands_read
from theread.poker.bet_sizes import ALL_SIZES
from theread.ranges.categories import CATEGORY_LABELS
from theread.ranges.summaries import range_text

MOST_ON_A_SHEET, _ADVICE_ON_A_SHEET = 30, 3
_ON_A_SHEET = ("vpip", "pfr", "limp", "three_bet", "fold_to_three_bet", "c_bet", "fold_to_c_bet", "wtsd")
_TONES = {"Call": "good", "Fold": "bad"}
_SAVED_STYLE = """
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 1150px; margin: auto; padding: 1.5rem; background: light-dark(#f8faf9, #0e1413); }
body > * + * { margin-top: .6rem !important; }
body > h2 { margin: 1.8rem 0 0 !important; font-size: 1.15rem; }
body > hr { margin: 2.5rem 0 !important; break-after: page; }
h4 { margin: .4rem 0 .2rem; }
.pairs, .grids { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 34rem), 1fr)); gap: 1rem; }
.grids { grid-template-columns: repeat(auto-fill, minmax(min(100%, 21rem), 1fr)); }
:is(.pairs, .grids) > * { min-width: 0; break-inside: avoid; }
code { font-size: .8rem; overflow-wrap: anywhere; user-select: all; }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 30rem), 1fr)); gap: .6rem; }
.card { padding: .5rem .8rem; font-size: .85rem; line-height: 1.35; break-inside: avoid; }
.card :is(h2, p, ul) { margin: .15rem 0; }
.card h2 { font-size: 1.1rem; overflow-wrap: anywhere; }
.card ul { padding-left: 1.1rem; }
.tiles { display: grid; grid-template-columns: repeat(4, 1fr); gap: .2rem; margin: .3rem 0; }
.tiles span { display: grid; }
.tiles small { color: var(--muted); }
* { print-color-adjust: exact; }
"""


def report_page(players: Sequence[tuple[OpponentReport, int, Sequence[LineRange]]], model: str) -> str:
    """Each player has a report and the result of `report_ranges`. The file has no script, and fetches nothing."""
    body = "<hr>".join(_player_html(report, model, sampled, lines) for report, sampled, lines in players)
    return _page(" and ".join(report.row["name"] for report, _, _ in players), body)


def sheet_page(reports: Sequence[OpponentReport]) -> str:
    """Give each player a card with what matters at the table."""
    cards = []
    for report in reports:
        tiles = "".join(
            f"<span><small>{label}</small><b>{value}</b><small>{detail}</small></span>"
            for label, value, detail in (statistic_tile(report.row, name) for name in _ON_A_SHEET)
        )
        said = _exploits_html(report.exploits[:_ADVICE_ON_A_SHEET]) or note_html(words.no_advice(report))
        detail = " · ".join([words.subtitle(report), *words.labels(report)])
        cards.append(
            f'<div class="tr-panel card"><h2>{name_html(report.row["name"])}</h2>{note_html(detail)}'
            f'<div class="tiles">{tiles}</div>{said}<p><b>{words.RIVER_QUESTION}</b> {escape(report.river)}</p>'
            f"{''.join(map(note_html, filter(None, [words.other_tables(report), words.change(report)])))}</div>"
        )
    about = f"{date.today()}. Under each figure are its 95% interval and its sample. {words.filters_in_use(reports[0])}"
    return _page("Opponents", f'{heading_html("Opponents", about)}<div class="cards">{"".join(cards)}</div>')


def _page(title: str, body: str) -> str:
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
        f'<meta name="viewport" content="width=device-width"><title>{escape(title)} · The Read</title>{style_html()}'
        f'<style>{_SAVED_STYLE}</style></head><body class="stApp">{body}</body></html>\n'
    )


def file_name(reports: Sequence[OpponentReport]) -> str:
    """Keep only the letters and digits of each name, which any file system takes."""
    names = (re.sub(r"\W+", "-", report.row["name"])[:30].strip("-") or "player" for report in reports)
    return f"{'-and-'.join(names)}-{date.today()}.html"


def _player_html(report: OpponentReport, model: str, sampled: int, lines: Sequence[LineRange]) -> str:
    parts = [
        heading_html(report.row["name"], words.subtitle(report), words.labels(report)),
        note_html(filters) if (filters := words.filters_in_use(report)) else "",
        *map(notice_html, filter(None, [words.change(report), words.other_tables(report), *report.cautions])),
        advice_html(report),
        f"<h2>Statistics</h2>{statistics_html(report)}",
    ]
    if compared := baseline_html(report):
        parts += ["<h2>Against the baseline</h2>", compared]
    if report.bets:
        parts += ["<h2>Value, draws and air</h2>", bets_html(report), note_html(words.BETS_NOTE)]
    if report.alphas.spots:
        tables = "".join(
            f"<div><h4>{spot.capitalize()}</h4>{alpha_html(report, own, pool)}</div>"
            for spot, (own, pool) in report.alphas.spots.items()
        )
        parts += ["<h2>α against the pool</h2>", note_html(words.ALPHA_NOTE), f'<div class="pairs">{tables}</div>']
    if grids := "".join(_grid_html(entry) for entry in lines if entry.line not in ("fold", "check")):
        said = f"The {model} model's mean read in {hands_read(sampled)}. Showdown cards lean strong."
        parts += ["<h2>Ranges</h2>", note_html(said), f'<div class="grids">{grids}</div>']
    if evidence := evidence_html(report):
        parts += [f"<h2>{words.EVIDENCE_QUESTION}</h2>", evidence, note_html(words.EVIDENCE_NOTE)]
    return "".join(parts)


def advice_html(report: OpponentReport, linked: bool = False) -> str:
    """If ``linked``, each adjustment from the scan leads to its spot."""
    found = report.scanned.findings[:MOST_ADVICE] if linked else ()
    said = _exploits_html(report.exploits, [spot_url(report.filters.player, each.spot) for each in found])
    return (
        f'<div class="tr-advice"><div class="tr-panel"><h3>How to exploit them</h3>'
        f"{said or f'<p>{words.no_advice(report)}</p>'}</div>"
        f'<div class="tr-panel"><h3>{words.RIVER_QUESTION}</h3><p>{escape(report.river)}</p></div></div>'
    )


def _exploits_html(exploits: Sequence[str], urls: Sequence[str] = ()) -> str:
    said = "".join(
        f"<li>{link_html(url, f'<b>{escape(title)}.</b>')} {escape(why)}</li>"
        for (title, why), url in zip_longest((each.split(". ", 1) for each in exploits), urls[: len(exploits)])
    )
    return said and f"<ul>{said}</ul>"


def statistics_html(report: OpponentReport) -> str:
    """Beside a pool of anonymous seats, everyone else is only the hero, so that column is left out."""
    rows, columns = [], (report.row, report.pool)[: 2 - report.row["pool"]]
    for name, label in LABELS.items():
        tiles = (statistic_tile(row, name) if row else ("", "–", "") for row in columns)
        rows.append(_row([escape(label), *(f"<b>{value}</b> <small>{detail}</small>" for _, value, detail in tiles)]))
    return _table(["", "They, 95% interval (n)", "Everyone else in these hands"][: 1 + len(columns)], rows)


def baseline_html(report: OpponentReport) -> str:
    rows = [_row([escape(did), _figure(own), *rest]) for did, own, *rest in words.baseline_rows(report.scanned)]
    return _table(words.BASELINE_TITLES, rows) + note_html(words.BASELINE_NOTE) if rows else ""


def evidence_html(report: OpponentReport) -> str:
    rows = [_row(cells) for cells in words.evidence_rows(report)]
    return _table(words.EVIDENCE_TITLES, rows) if rows else ""


def alpha_html(report: OpponentReport, own: Alpha, pool: Alpha) -> str:
    alone = report.row["pool"]
    drawn_for = {"": own} if alone else {"": own, "pool": pool}
    scale, rows = max(found.high.max() for found in drawn_for.values()), []
    titles = ["", "α", "Share %", *([""] if alone else ["Player, and the pool in grey", "Pool %", "Pool α"])]
    for place, label in enumerate(CATEGORY_LABELS):
        spans = [(found.shares[place], found.low[place], found.high[place]) for found in (own, pool)]
        drawn = "".join(_span(*span, scale, kind) for span, kind in zip(spans, drawn_for, strict=False))
        figures = [f"{own.alpha[place]:.1f}", _figure(words.share_text(*spans[0])), drawn]
        rows.append(
            _row([label, *figures, _figure(words.share_text(*spans[1])), f"{pool.alpha[place]:.1f}"][: len(titles)])
        )
    return _table(titles, rows) + note_html(
        words.alpha_sample(own, None if alone else pool, report.alphas.pool_players)
    )


def bets_html(report: OpponentReport, narrow: bool = False) -> str:
    """The river comes first. A narrow table leaves out value and the picture."""
    rows = []
    for bets in sorted(report.bets, key=lambda row: -row.street):
        street, size, count, seen, *shares, price, verdict = map(escape, words.bet_cells(report, bets))
        drawn = _span(bets.shares[2], bets.low[2], bets.high[2], 1, mark=bets.price if bets.street == 3 else None)
        tag = f'<span class="tr-tag {_TONES.get(verdict, "")}">{verdict}</span>' if verdict else ""
        whole = bets.size == ALL_SIZES
        cells = [street, size, count, seen, *map(_figure, shares), drawn, price, tag]
        rows.append(_row(_kept(cells, narrow), "whole" * whole))
    titles = [*words.BET_TITLES[:7], "Air, and the price of a call", *words.BET_TITLES[7:]]
    return _table(_kept(titles, narrow), rows)


def _kept(cells: Sequence[str], narrow: bool) -> list[str]:
    return [cell for place, cell in enumerate(cells) if not (narrow and place in (4, 7))]


def _span(share: float, low: float, high: float, scale: float, kind: str = "", mark: float | None = None) -> str:
    price = "" if mark is None else f'<s style="left:{mark / scale:.1%}"></s>'
    return (
        f'<span class="tr-span {kind}"><u style="left:{low / scale:.1%};width:{(high - low) / scale:.1%}"></u>'
        f'<i style="left:{share / scale:.1%}"></i>{price}</span>'
    )


def _figure(text: str) -> str:
    value, _, interval = text.partition(" ")
    return f"<b>{value}</b> <small>{interval}</small>"


def _row(cells: Sequence[str], kind: str = "") -> str:
    return f'<tr class="{kind}">' + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"


def _table(titles: Sequence[str], rows: Sequence[str]) -> str:
    head = "".join(f"<th>{escape(title)}</th>" for title in titles)
    return f'<div class="tr-panel tr-scroll"><table class="tr-report"><tr>{head}</tr>{"".join(rows)}</table></div>'


def _grid_html(entry: LineRange) -> str:
    size = "not in the sample, so read from" if entry.outside_sample else f"n = {entry.hands:,},"
    title = f"{entry.line.capitalize()}, {entry.street} ({size} {entry.shown.total():,} seen)"
    text = f"<details><summary>As text</summary><code>{range_text(entry.weights, by_class=True)}</code></details>"
    return f"<div><h4>{title}</h4>{grid_html(entry.weights, entry.shown)}{text}</div>"
