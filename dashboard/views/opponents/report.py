"""The report on one player, or on two side by side."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import streamlit as st

from theread.dashboard import data
from theread.dashboard.links import back_button, page_button
from theread.dashboard.views.opponents.report_html import (
    advice_html,
    alpha_html,
    baseline_html,
    bets_html,
    evidence_html,
    file_name,
    report_page,
    statistics_html,
)
from theread.dashboard.widgets.blocks import (
    empty_state,
    figures,
    heading,
    menu,
    note,
    note_html,
    notice,
    section,
    shortlist,
    switch,
    toolbar,
)
from theread.dashboard.widgets.downloads import export_button
from theread.dashboard.widgets.filters import filter_bar
from theread.dashboard.widgets.fits import fit_jobs_panel, model_in_view, model_switch
from theread.dashboard.widgets.ranges import bars_html, classes_html, grid_html
from theread.dashboard.widgets.statistics import statistic_tile, statistic_url, statistics_table
from theread.hands.filters import Filters, choices
from theread.opponents import words
from theread.opponents.alpha import OVERALL, SPOTS
from theread.opponents.report import LineRange, OpponentReport, hands_read, opponent_report, report_ranges
from theread.poker.hand import STREETS
from theread.poker.view import LINES
from theread.ranges.summaries import category_shares, likeliest_combos, range_text

TILES = ("vpip", "pfr", "three_bet", "fold_to_three_bet", "c_bet", "wtsd", "af", "bb_per_100")
VIEWS = ("Ranges", "Value and bluffs", "α against the pool", "Statistics", "Evidence", "Against the baseline")
FEWEST_HANDS = 10  # With fewer, the grid carries a warning.


def player_report(player: int, names: Mapping[int, str]) -> None:
    bar = toolbar()
    filters = replace(filter_bar(for_one_player=True), player=player)
    report = data.report(opponent_report, filters)
    with bar:
        back_button("opponents")
        if report:
            heading(report.row["name"], words.subtitle(report), words.labels(report))
        else:
            heading(names[player])
        page_button("See these hands", "playing_cards", "hands", of=player)
        page_button("Spots", "filter_alt", "spots", who=player, view="scan")
        page_button("Results", "monitoring", "overview", of=player)
        export_button(filters, ["seats", "decisions", "players"])
    fit_jobs_panel()
    summary = st.container()
    with toolbar():
        view = switch("View", VIEWS, key="report view")
        st.space("stretch")
        other = _other_player(player, names)
        model_switch()
        whose = [(names[who], replace(filters, player=who)) for who in (player, other) if who is not None]
        reports = [data.report(opponent_report, own) for _, own in whose]
        if present := [found for found in reports if found]:
            _save_button(present)
    with summary:
        for (name, _), found, column in zip(whose, reports, st.columns(len(whose), gap="medium"), strict=True):
            with column:
                _summary(name, found, alone=other is None)
    if view == VIEWS[0]:
        _ranges(whose)
    elif view == VIEWS[1]:
        _bets(reports)
    elif view == VIEWS[2]:
        _alphas(reports)
    elif view == VIEWS[4]:
        _evidence(reports)
    elif view == VIEWS[5]:
        for found in _side_by_side(reports):
            st.html(baseline_html(found) or note_html(words.no_advice(found)))
    elif other is None and report:
        statistics_table(filters)
    else:
        for found in _side_by_side(reports):
            st.html(statistics_html(found))


def _other_player(player: int, names: Mapping[int, str]) -> int | None:
    others = {who: name for who, name in names.items() if who != player}
    offered = shortlist(others, "compare", label_visibility="collapsed", width=170)
    return menu(
        "Compare with", offered, index=None, key="compare", placeholder="Compare with…", label_visibility="collapsed",
        width=220,
    )  # fmt: skip


def _save_button(reports: Sequence[OpponentReport]) -> None:
    model = model_in_view()

    def page() -> str:
        return report_page([(report, *report_ranges(report.db, report.filters, model)) for report in reports], model)

    st.download_button(
        "Save as HTML", page, file_name(reports), "text/html", icon=":material/download:", on_click="ignore"
    )


def _summary(name: str, report: OpponentReport | None, alone: bool) -> None:
    if not alone:
        section(name, "" if report is None else " · ".join([words.subtitle(report), *words.labels(report)]))
    if report is None:
        notice("None of this player's hands pass these filters.")
        return
    figures((*statistic_tile(report.row, name), statistic_url(report.filters, name)) for name in TILES)
    if changed := words.change(report):
        notice(changed)
    if cautions := list(filter(None, [words.other_tables(report), *report.cautions])):
        notice(" ".join(cautions))
    st.html(advice_html(report, linked=True))


def _side_by_side(reports: Sequence[OpponentReport | None]) -> Iterator[OpponentReport]:
    """Yield each report that there is, while its column is the one being drawn in."""
    for report, column in zip(reports, st.columns(len(reports), gap="medium"), strict=True):
        if report:
            with column:
                if len(reports) > 1:
                    section(report.row["name"])
                yield report


def _bets(reports: Sequence[OpponentReport | None]) -> None:
    for report in _side_by_side(reports):
        if report.bets:
            st.html(bets_html(report, narrow=len(reports) > 1))
        else:
            empty_state("No bets after the flop", "There are none in these hold'em hands.")
    note(words.BETS_NOTE)


def _evidence(reports: Sequence[OpponentReport | None]) -> None:
    for report in _side_by_side(reports):
        if table := evidence_html(report):
            st.html(table)
        else:
            empty_state("The fit has not counted their hands", "Fit the model to see what stands behind its reads.")
    note(words.EVIDENCE_NOTE)


def _alphas(reports: Sequence[OpponentReport | None]) -> None:
    spot = st.pills(
        "Spot", [OVERALL, *SPOTS], default=OVERALL, required=True, format_func=str.capitalize, key="spot",
        label_visibility="collapsed",
    )  # fmt: skip
    for report in _side_by_side(reports):
        if found := report.alphas.spots.get(spot or OVERALL):
            st.html(alpha_html(report, *found))
        else:
            empty_state("No hands played this way", "Choose another spot, or loosen the filters.")
    note(words.ALPHA_NOTE)


def _ranges(whose: Sequence[tuple[str, Filters]]) -> None:
    """Draw the range of each named player, by position and action. The position chosen here is for the grids alone."""
    alone, model = len(whose) == 1, model_in_view()
    controls, left, right = st.columns([3.2, 4.4, 4 if alone else 4.4], gap="large")
    with controls:
        offered = [filtered] if (filtered := whose[0][1].position) else ["All", *data.report(choices).positions]
        position = st.pills(
            "Position in the grid", offered, default=offered[0], required=True, wrap=True, key=f"position {filtered}"
        )
        street = st.segmented_control("Street", STREETS, default=STREETS[0], required=True, format_func=str.title)
    narrowed = [replace(filters, position=None if position == "All" else position) for _, filters in whose]
    sizes, found = zip(*(data.report(report_ranges, filters, model, street) for filters in narrowed), strict=True)
    taken = [{entry.line: entry for entry in entries if entry.street == street} for entries in found]
    lines = [line for line in LINES if any(line in own for own in taken)]
    if not lines:
        with left:
            empty_state("No hold'em decisions here", "Choose another position or street, or loosen the filters.")
        return
    with controls:
        line = st.pills(
            "Action", lines, default=lines[0], required=True, key=f"line {lines}", wrap=True,
            format_func=lambda name: name.capitalize() + (f" · {_times(taken[0][name])}" if alone else ""),
        ) or lines[0]  # fmt: skip
        if alone:
            note(f"Counts are from {hands_read(sizes[0])}.")
        if model == "classic":
            note("The classic model starts from the player's own α, and then reads everyone's actions alike.")
    title = f"{line.capitalize()}, {street}, from {'any position' if position == 'All' else f'the {position}'}"
    for (name, _), size, own, column in zip(whose, sizes, taken, (left, right), strict=False):
        with column:
            if not alone:
                section(name, title)
            if line not in own:
                empty_state("Never taken", f"They never did so in {hands_read(size)}.")
                continue
            st.html(grid_html(own[line].weights, own[line].shown, "Seen played this way"))
        with right if alone else column:
            if alone:
                section(title)
            _range_details(own[line], size, model)


def _range_details(entry: LineRange, size: int, model: str) -> None:
    few = " That is too few to lean on." * (entry.hands < FEWEST_HANDS)
    seen = "seen hands, since the sample has none"
    over = seen if entry.outside_sample else f"of {hands_read(size)}"
    note(f"The {model} model's mean read over {entry.hands:,} {over}.{few}")
    st.html(classes_html(entry.class_shares) if entry.class_shares else bars_html(category_shares(entry.weights)))
    note(f"90% of it lies in {likeliest_combos(entry.weights):,} combos.")
    note(f"Hands marked as seen, in the sample or not: {entry.shown.total():,}. Those from showdowns lean strong.")
    st.code(range_text(entry.weights, by_class=True), language=None)


def _times(taken: LineRange) -> str:
    """A line that the sample missed is read from all the hands that were shown, whose count is on another scale."""
    return "rare" if taken.outside_sample else f"{taken.hands:,}"
