"""A solved node as HTML: the line that leads to it, the grid, and tables of hands."""

from collections.abc import Sequence
from html import escape
from math import isnan

import numpy as np

from theread.dashboard.links import setting_url
from theread.dashboard.widgets.blocks import minus, tone_of
from theread.dashboard.widgets.cards import cards_html
from theread.engine.arrays import Weights
from theread.poker import cards
from theread.solver.postflop import Path
from theread.solver.typed import spell_amount
from theread.solver.walk import Group, Option, Point

GO, CELL = "solver go", "solver cell"
STEPS = 64  # A link to a node holds a depth times this, plus the step to take there or else STAY.
STAY = STEPS - 1
_FAINTEST = 0.005
_PLAIN = {"fold": "#4f8fd9", "check": "#3fae86", "call": "#3fae86"}
_SIZED = ("#f2b455", "#ee8a4c", "#dd5a4f", "#b4487a", "#8560c4")  # from the smallest size to the largest
_ENDS = {"fold": "Hand over", "showdown": "Showdown", "all in": "All in", "rough": "Next street"}


def colours(options: Sequence[Option]) -> list[str]:
    plain = [_PLAIN[option.kind] for option in options if not option.size]
    count = len(options) - len(plain)
    places = np.linspace(0, min(max(count - 1, 2), len(_SIZED) - 1), count) if count > 1 else [2] * count
    return plain + [_SIZED[round(place)] for place in places]


def go_url(depth: int, step: int = STAY) -> str:
    return setting_url(GO, depth * STEPS + step)


def line_html(points: Sequence[Point], path: Path, names: Sequence[str], locked: set[Path], played: Path) -> str:
    """Each node on the way is a column, and any action in it can be taken instead. ``played`` is the real line."""
    board = cards_html(cards.spell(points[0].cards), small=True)
    columns = [f'<div><header>Pot {spell_amount(points[0].pot)}</header><span class="dealt">{board}</span></div>']
    for depth, point in enumerate(points):
        step, here = path[depth] if depth < len(path) else None, path[:depth]
        if point.kind == "decision":
            title = escape(names[point.player]) + '<i data-icon="lock" title="Locked"></i>' * (here in locked)
            body = "".join(
                f'<a class="{"taken" * (place == step)}" style="--action:{colour}" href="{go_url(depth, place)}">'
                f"{option.name}<small>{option.size}</small>"
                f"{'<em>played</em>' * (played[: depth + 1] == (*here, place))}</a>"
                for place, (option, colour) in enumerate(zip(point.options, colours(point.options), strict=True))
            )
        else:
            street = _ENDS.get(point.kind) or ("Turn", "River")[len(point.cards) - 3]
            title = f"{street} · pot {spell_amount(point.pot)}"
            card = cards_html("??" if step is None else cards.NAMES[step], small=True)
            body = f'<a class="dealt" href="{go_url(depth)}">{card}</a>' * (point.kind == "deal")
        head = f'<header><a href="{go_url(depth)}">{title}</a></header>'
        columns.append(f'<div class="{"now" * (step is None)}">{head}{body}</div>')
    return f'<nav class="tr-line">{"".join(columns)}</nav>'


def deck_html(point: Point, depth: int) -> str:
    links = [
        "<span></span>"
        if card in point.cards
        else f'<a href="{go_url(depth, card)}">{cards_html(cards.NAMES[card], small=True)}</a>'
        for suit in (3, 2, 1, 0)
        for card in range(48 + suit, -1, -4)
    ]
    return f'<div class="tr-deck">{"".join(links)}</div>'


def actions_html(options: Sequence[Option], whole: Group, before: Group | None, depth: int) -> str:
    tiles = []
    for place, (option, colour) in enumerate(zip(options, colours(options), strict=True)):
        was = f" <small>was {_share(before.strategy[place], '.1%')}</small>" if before else ""
        size = option.size and f"· {option.size} pot"
        tiles.append(
            f'<a style="--action:{colour}" href="{go_url(depth, place)}"><span>{option.name} <small>{size}'
            f"</small></span><b>{_share(whole.strategy[place], '.1%')}{was}</b></a>"
        )
    return f'<div class="tr-choices">{"".join(tiles)}</div>'


def grid_html(
    cells: Sequence[Group], options: Sequence[Option], show: str, chosen: int, before: Sequence[Group] | None,
    linked: bool = True, faintest: float = _FAINTEST,
) -> str:  # fmt: skip
    """``show`` is "Strategy", "Range", "EV", "Equity" or "Change". A hand that is rarer than ``faintest`` is blank."""
    weights = np.array([cell.combos / max(cell.possible, 1) for cell in cells])
    # A read range often has one hand far above the rest, which would flatten them. So its heaviest fifth is cut off.
    full = np.quantile(weights, 0.8, weights=[cell.combos for cell in cells], method="inverted_cdf")
    weights, paints = np.minimum(weights / full, 1), colours(options)
    if show == "Change" and before:
        figures = np.array([abs(now.strategy - was.strategy).sum() / 2 for now, was in zip(cells, before, strict=True)])
    else:
        figures = np.array([cell.value if show == "EV" else cell.equity for cell in cells])
    figures = np.where(weights >= _FAINTEST, figures, np.nan)
    heats = figures / max(np.nan_to_num(figures).max(), 1e-9) if show == "EV" else figures
    drawn = []
    for place, (cell, weight, figure, heat) in enumerate(zip(cells, weights, figures, heats, strict=True)):
        if weight < (_FAINTEST if place == chosen else faintest) or not cell.share:
            drawn.append(f'<a class="out{" chosen" * (place == chosen)}"><span>{cell.name}</span></a>')
            continue
        if show == "Strategy":
            fill, small = _bar(cell.strategy, paints, f"height:{max(weight, 0.2):.0%}"), ""
        elif show == "Range":
            fill, small = _bar(np.ones(1), ["var(--fill)"], f"height:{weight:.0%};opacity:.6"), f"{cell.combos:.2g}"
        else:
            fill = _bar(np.ones(1), ["var(--fill)"], f"height:100%;opacity:{0.7 * max(np.nan_to_num(heat), 0):.2f}")
            small = _value(figure, 1) if show == "EV" else _share(figure)
        plays = "".join(f"\n{each.name}: {_share(x)}" for each, x in zip(options, cell.strategy, strict=True))
        equity = f", equity {_share(cell.equity)}" * (not isnan(cell.equity))
        tip = f"{cell.name}: {cell.combos:.3g} combos{equity}, EV {_value(cell.value)}{plays}"
        link = f' href="{setting_url(CELL, -1 if place == chosen else place)}"' * linked
        drawn.append(
            f'<a class="{"chosen" * (place == chosen)}"{link} title="{tip}">{fill}<span>{cell.name}</span>'
            f"<small>{small}</small></a>"
        )
    return f'<div class="tr-solved"><div>{"".join(drawn)}</div></div>'


def table_html(
    title: str, groups: Sequence[Group], point: Point, before: Sequence[Group] = (), combos: bool = False
) -> str:
    """A group that is also in ``before`` shows how it changed. ``combos`` also show what each action is worth."""
    options = point.options if len(groups[0].strategy) else []
    earlier, paints = {group.name: group for group in before}, colours(options)
    heads = [f'<th style="--action:{paint}">{each.name}</th>' for each, paint in zip(options, paints, strict=True)]
    weight = "Weight" if combos else "Range"
    rows = [f"<tr><th>{title}</th><th>{weight}</th><th></th>{''.join(heads)}<th>Equity</th><th>EV</th></tr>"]
    for group in groups:
        was = earlier.get(group.name)
        moves = group.strategy - was.strategy if was else np.zeros(len(options))
        plays = "".join(
            f"<td>{_share(share)}{_moved(100 * move, 5, 0)}{f'<small>{_value(value)}</small>' * combos}</td>"
            for share, move, value in zip(group.strategy, moves, group.action_values, strict=True)
        )
        name = cards_html(group.name, small=True) if combos else group.name
        amount = f"{group.combos:.2g}" if combos else f"{group.share:.1%}"
        bar = _bar(group.strategy, paints) if options else _bar(np.array([group.share]), ["var(--fill)"])
        gain = _moved(group.value - was.value, 0.02 * point.pot, 2) if was else ""
        rows.append(
            f'<tr><td>{name}</td><td title="{group.combos:.3g} combos">{amount}</td><td class="bar">{bar}</td>{plays}'
            f"<td>{_share(group.equity)}</td><td><b>{_value(group.value)}</b>{gain}</td></tr>"
        )
    return f'<div class="tr-panel tr-hands"><table>{"".join(rows)}</table></div>'


def _bar(shares: Weights, paints: Sequence[str], style: str = "") -> str:
    parts = [
        f'<i style="width:{share:.1%};background:{paint}"></i>'
        for share, paint in zip(shares, paints, strict=True)
        if share >= 0.002
    ]
    return f'<u style="{style}">{"".join(parts)}</u>'


def _share(share: float, style: str = ".0%") -> str:
    return "–" if isnan(share) else format(abs(share), style)


def _value(value: float, places: int = 2) -> str:
    places = 0 if abs(value) >= 10 ** (places + 1) else places
    return "–" if isnan(value) else minus(f"{round(value, places) + 0:,.{places}f}")


def _moved(change: float, least: float, places: int) -> str:
    """Two solves of one spot differ a little, so a small change gets no mark."""
    if not abs(change) >= least:
        return ""
    return f'<sup class="{tone_of(change)}">{minus(f"{change:+,.{places}f}")}</sup>'
