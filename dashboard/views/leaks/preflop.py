"""Where the loss before the flop is, and the player's grid beside the baseline's for one seat and situation."""

from collections.abc import Collection, Mapping, Sequence
from html import escape

import numpy as np
import streamlit as st
from sqlalchemy import Engine

from theread.dashboard import data
from theread.dashboard.links import aim_of, aim_parameters, drill_url, link_button, page_url
from theread.dashboard.views.leaks.mistakes import mistakes_url
from theread.dashboard.widgets.blocks import empty_state, list_html, note, notice, section, toolbar
from theread.engine.arrays import Weights
from theread.engine.combos import CLASS_NAMES
from theread.grading.aim import PREFLOP_LINES, Aim
from theread.grading.grades import count_valued
from theread.grading.samples import DecisionSample, by_outcome
from theread.hands.filters import Filters
from theread.leaks import preflop
from theread.leaks.mistakes import Wanted, graded_sample
from theread.leaks.preflop import FEWEST_DECISIONS, KINDS, Comparison, Cost, Fault

FULL_CELL = 5  # A cell of the player's grid is filled to the top from so many hands.
NAMED = 12  # So many hands are named for each fault.
FAULT_TITLES = ("What went wrong", "Times", "bb/100", "Hands, the costliest first (times wrong of times held)")
_FAINTEST, _NARROWEST = 0.005, 0.03


def show(filters: Filters) -> None:
    valued = count_valued(data.database())
    sample = data.report(graded_sample, filters, valued)
    if sample is None or not (costs := preflop.costs(sample)):
        return empty_state("Nothing before the flop is graded", "Grade some hands first, or loosen a filter.")
    fair = not (sample.only_shown or by_outcome(filters))
    asked = aim_of(st.query_params.to_dict())
    aim = Aim(0, position=asked.position, line=asked.line)
    aim = aim if aim in costs else preflop.costliest(costs)
    section("Where the cost is", preflop.overall_finding(sample, costs) * fair)
    st.html(overview_html(costs, aim))
    note(
        "Each figure is the loss in big blinds for every 100 of your hands, with its 95% interval and the number of "
        f"decisions. Under {FEWEST_DECISIONS} are too few to tell. Click one to see its grids."
    )
    show_spot(sample, aim, costs[aim], data.report(compared, filters, aim, valued), fair)


def compared(db: Engine, filters: Filters, aim: Aim, valued: int) -> Comparison:
    sample = data.report(graded_sample, filters, valued)
    assert sample
    return preflop.compared(db, sample, aim)


def show_spot(sample: DecisionSample, aim: Aim, cost: Cost, found: Comparison, fair: bool) -> None:
    faults, (own, proper) = preflop.faults(sample, aim), found.shares
    with toolbar():
        section(f"{aim.position}, {PREFLOP_LINES[aim.line or '']}", f"It costs {cost}.")
        if faults:
            link_button("Its mistakes", "list", mistakes_url(Wanted(aim)))
        link_button("Drill it", "fitness_center", drill_url(aim))
    if fair:
        notice(preflop.finding(aim, faults, cost), "warn" if faults else "")
    left, right = st.columns(2, gap="large")
    with left:
        st.html(key_html("You", own) + own_grid_html(found, preflop.often_misplayed(faults)))
        note(
            f"The small number is how often you held the hand here, and a cell is full from {FULL_CELL} times. "
            "A dot marks a hand that you misplayed at least one time in three."
        )
    with right:
        st.html(key_html("The baseline, with your cards", proper) + baseline_grid_html(found))
        note(
            f"This is the mean of {found.spots} of your {cost.decisions:,} spots, with their sizes, stacks and rake. "
            "A low cell is a hand that seldom gets here. Each grade is of its own spot, so it can differ from the mean."
            + " Spots in which you had not put money in yet are included."
            * (aim.line in ("3-bet", "4-bet"))
        )
    if faults:
        rows = [fault_row(aim, fault) for fault in faults]
        st.html(list_html(FAULT_TITLES, rows, right=FAULT_TITLES[1:3], minor=FAULT_TITLES[3:]))


def overview_html(costs: Mapping[Aim, Cost], chosen: Aim) -> str:
    most = max([cost.cost for cost in costs.values() if not cost.thin], default=0.0) or np.inf
    drawn = ["<b></b>", *(f"<b>{words.capitalize()}</b>" for words in PREFLOP_LINES.values())]
    for position in dict.fromkeys(aim.position for aim in costs):
        drawn.append(f"<b>{position}</b>")
        for aim in (Aim(0, position=position, line=line) for line in PREFLOP_LINES):
            if not (cost := costs.get(aim)):
                drawn.append("<span></span>")
                continue
            thin, url = cost.thin, page_url("leaks", view="preflop", **aim_parameters(aim))
            drawn.append(
                f'<a class="{"thin" * thin}{" chosen" * (aim == chosen)}" href="{escape(url)}" title="{cost}" '
                f'style="--heat:{0 if thin else 0.45 * cost.cost / most:.0%}"><b>{cost.cost:.2f}</b>'
                f"<small>{cost.interval}</small><small>{cost.decisions:,}×</small></a>"
            )
    return f'<div class="tr-panel tr-scroll"><div class="tr-seats">{"".join(drawn)}</div></div>'


def key_html(title: str, shares: Weights) -> str:
    names = ("Fold", "Check or call", "Raise")
    parts = [
        f'<span><i class="{kind}"></i>{name} <b>{x:.0%}</b></span>'
        for kind, name, x in zip(KINDS, names, shares, strict=True)
    ]
    return f'<div class="tr-preflop-key"><b>{title}</b>{"".join(parts)}</div>'


def own_grid_html(found: Comparison, wrong: Collection[str]) -> str:
    cells = []
    for name, counts in zip(CLASS_NAMES, found.counts, strict=True):
        held = int(counts.sum())
        tip = ", ".join(f"{kind} {count:,}×" for kind, count in zip(KINDS, counts, strict=True) if count)
        small = f"<small>{held or ''}</small>" + "<em></em>" * (name in wrong)
        cells.append(_cell(name, counts / max(held, 1), min(held / FULL_CELL, 1), tip or "never held here", small))
    return _grid(cells)


def baseline_grid_html(found: Comparison) -> str:
    cells = []
    for name, shares, reach in zip(CLASS_NAMES, found.baseline, found.reach, strict=True):
        tip = ", ".join(f"{kind} {share:.0%}" for kind, share in zip(KINDS, shares, strict=True) if share >= _FAINTEST)
        there = reach >= _FAINTEST
        cells.append(_cell(name, shares, max(reach, 1 / FULL_CELL) * there, tip if there else "it never gets here"))
    return _grid(cells)


def fault_row(aim: Aim, fault: Fault) -> tuple[str, list[str]]:
    named = "".join(
        f'<span title="{each.loss:.2f} bb lost">{each.holding} <small>{each.times}/{each.dealt}</small></span>'
        for each in fault.holdings[:NAMED]
    )
    more = f"<small>and {len(fault.holdings) - NAMED} more</small>" * (len(fault.holdings) > NAMED)
    cells = [fault.title, f"{len(fault.rows):,}", f"{fault.cost:.2f}", f'<span class="tr-named">{named}{more}</span>']
    return mistakes_url(Wanted(aim, fault.slip.played, fault.slip.best)), cells


def _cell(name: str, shares: Weights, height: float, tip: str, more: str = "") -> str:
    seen = [(kind, share) for kind, share in zip(KINDS, shares, strict=True) if share >= _NARROWEST]
    parts = "".join(f'<i class="{kind}" style="flex:{100 * share:.0f}"></i>' for kind, share in seen)
    fill = f'<u style="height:{height:.0%}">{parts}</u>'
    return f'<a class="{"out" * (not height)}" title="{name}: {tip}">{fill}<span>{name}</span>{more}</a>'


def _grid(cells: Sequence[str]) -> str:
    return f'<div class="tr-solved tr-preflop"><div>{"".join(cells)}</div></div>'
