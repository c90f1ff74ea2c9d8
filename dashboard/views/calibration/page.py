"""Calibration: how well ranges fitted on earlier hands foretold the cards of later ones."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import altair as alt
import pandas as pd
import streamlit as st
from sqlalchemy import Engine

from theread.audit import bet_words, words
from theread.audit.grades import GradeCheck, checked_grades
from theread.audit.report import LatestAudit, given_filters, latest_audit
from theread.audit.words import BEST, MEASURE_NAMES, MODEL_NAMES, TOO_LITTLE, WHOSE, Part, bounds, interval
from theread.dashboard import data, jobs
from theread.dashboard.links import hand_url, page_url, player_url
from theread.dashboard.theme import AMBER, BLUE, GREEN, GREY
from theread.dashboard.widgets.blocks import (
    empty_state,
    figures,
    heading,
    list_html,
    menu,
    minus,
    name_html,
    note,
    notice,
    section,
    switch,
    to_the_minute,
    toolbar,
)
from theread.dashboard.widgets.cards import cards_html
from theread.dashboard.widgets.charts import show_chart
from theread.dashboard.widgets.filters import filter_bar
from theread.grading.grades import count_valued
from theread.hands.filter_words import filter_labels
from theread.hands.filters import Filters, choices
from theread.intervals import Figure
from theread.poker.bet_sizes import SIZE_LABELS

GROUPS = {"Street": "by_street", "Player": "by_player", "Month": "by_month", "Site": "by_site"}
GROUP_NOTES = {
    "Street": "After a player's last action on each street; preflop folds are left out. Cards seen only at a showdown "
    "count once, on the street of the last action, so an early street may have few reads. A figure needs reads from "
    "30 hands.",
    "Player": "The players with the most reads. Anonymous seats have no row.",
}
FAIRNESS = (
    "The audit makes its own fit, from the shipped weights and the earlier hands alone, and scores each range as it "
    "stood before the cards were shown.",
    "A showdown can test only a player's final range: the weak part of an earlier range folded unseen. Earlier streets "
    "are scored only where the cards are always known, as yours are. Cards shown by choice, after a fold or with no "
    "showdown, are never scored.",
    "Losers often muck, so the hands that are seen lean strong. Each loser who showed therefore stands for those who "
    "mucked in the same spot (all in, bet the river, called, checked first or behind). That assumes that they held "
    "much the same. Where under a third of the losers showed, that spot's winners are left out too.",
)
BET_METHOD = (
    "The expected chance of a fold is the player's range just before they act, times the model's chance of a fold with "
    "each combo. The expected share of bluffs is the air in the bettor's range just after the bet. Both come from the "
    "model that is fitted to each player, and use only the board and the actions so far.",
    "Small print is the 95% interval, clustered by hand. A figure needs 30 hands, and more where several players "
    "answer one bet. Red marks an expectation outside the interval of what happened, which luck alone does to about "
    "one row in twenty. All bets leaves out raises. The gaps below are paired bet by bet.",
)
MODELS = list(MODEL_NAMES.values())
CLAIMS = {"coverage_50": 0.5, "coverage_80": 0.8, "coverage_90": 0.9}
HINTS = {
    "bits": "higher is better; each bit halves the candidates",
    **{measure: f"honest is {claim:.0%}" for measure, claim in CLAIMS.items()},
    "combos_90": "fewer is sharper, if it stays honest",
    "brier_categories": "lower is better",
    "brier": "lower is better",
}
COLOURS = dict(zip(MODEL_NAMES, (GREY, AMBER, BLUE, GREEN), strict=True))


def start_audit(given: Mapping[str, Any]) -> None:
    jobs.start("Auditing", ["audit", "--json", *jobs.options(given)])


def show_outcome(outcome: jobs.JobOutcome) -> None:
    if not outcome.report["hands"]:
        notice(words.no_reads(outcome.report))


def show_standing(latest: LatestAudit, given: Mapping[str, Any]) -> None:
    used = latest.report["filters"]
    when = to_the_minute(latest.made_at)
    note(f"{words.scope(latest.report)} Run on {when} UTC." + f" Filters: {describe(used)}." * bool(used))
    if used != given:
        ran = "was run with other filters than those above" if used else "is of all your hands"
        notice(f"This audit {ran}. Run it again to apply the filters above; each audit is kept beside the others.")
    if latest.hands_changed:
        notice("The hands, or who is who, have changed since this audit. Run it again to bring it up to date.")
    elif latest.weights_changed:
        notice("This audit tested the model of another version of The Read. Run it again to bring it up to date.")


def describe(given: Mapping[str, Any]) -> str:
    ids = {name: int(given[name][1:]) for name in given.keys() & {"player", "opponent"}}
    return " · ".join(filter_labels(Filters(**{**given, **ids}), data.report(choices).players).values())


def show_report(report: Part, number: int) -> None:
    """Draw the answer first, then the evidence, and then how the test was kept fair."""
    present = [name for name in WHOSE if report[name]]
    if not present:
        return empty_state("Nothing could be scored", words.no_reads(report))
    whose = present[0]
    if len(present) > 1:
        whose = switch("Ranges of", {name: WHOSE[name] for name in present}, key="audit whose", persist_state="session")
    part = report[whose]
    notice(*words.verdict(part))
    for warning in words.warnings(report, part):
        notice(warning)
    if whose == "hero":
        note("This is how the model reads you from your actions alone, as an opponent would have to.")
    if part["models"][BEST]["bits"]["value"] is not None:
        show_evidence(part)
    show_bet_checks(part, whose)
    show_breakdown(part)
    if part["misses"]:
        section("Worst misses", "The real hands that it thought least likely. Click one to see the range that missed.")
        st.html(misses_html(part["misses"], number))
    section("How the test is kept fair")
    for paragraph in (*FAIRNESS, words.selection(part)):
        note(paragraph)
    if limits := part["selection"]["bounds"]:
        note("The bounds below assume nothing: they take each mucked hand as the worst case, and then as the best.")
        st.html(bounds_html(limits))


def show_evidence(part: Part) -> None:
    figures(headline(part))
    section("Four models on the same reads", "The 90% range is the likeliest combos that make up 90% of a range.")
    st.html(models_html(part))
    note(
        f"{words.gains(part)} Uniform is a blind guess. Learned is fitted to your pools, and the last column, which "
        "gives the answer above, to each player too. Small print is the 95% interval; red is clearly short of honest."
    )
    section(
        "When it says 30%, is it 30%?",
        "The chance that it gave each of the eight categories of hand. An honest model keeps to the dashed line.",
    )
    points = {
        model: [(row["predicted"], row["observed"]) for row in rows] for model, rows in part["reliability"].items()
    }
    diagrams(points, "Chance it gave", "How often it was so")
    section("Can I trust the equity?", "By fifths of the predictions. Below the dashed line, it promised too much.")
    points = {
        model: [(row["predicted"]["value"], row["realised"]) for row in rows] for model, rows in part["equity"].items()
    }
    diagrams(points, "Against the range", "Against the real cards")
    note(words.equity(part))


def show_bet_checks(part: Part, whose: str) -> None:
    if "folds" not in part:
        return notice("This audit was run before folds and river bluffs were checked. Run it again to see them.")
    checks = bet_words.checks(part, whose)
    for check in checks:
        section(check.title)
        notice(check.finding, check.tone)
        if check.has_figures:
            st.html(sizes_html(check))
        note(check.caveat)
    if measured := [check for check in checks if check.has_figures]:
        with st.expander("How folds and bluffs are checked"):
            for paragraph in BET_METHOD:
                note(paragraph)
            st.html(gaps_html(measured))


def show_breakdown(part: Part) -> None:
    offered = [title for title, key in GROUPS.items() if len(part[key]) > (title == "Site")]
    if not offered:
        return
    section("Where it does well, and badly")
    with toolbar():
        title = switch("By", offered, key=f"audit by {offered}")
        measures = {measure: name for measure, (name, _) in MEASURE_NAMES.items()}
        measure = menu("Measure", measures, key="audit measure", label_visibility="collapsed", width=240)
    st.html(groups_html(part[GROUPS[title]], title, measure))
    if title in GROUP_NOTES:
        note(GROUP_NOTES[title])


def headline(part: Part) -> list[tuple[str, str, str]]:
    own = part["models"][BEST]
    narrower = {end: 2 ** own["bits"][end] for end in ("value", "low", "high")}
    tiles = [
        ("Its 90% range held the real hand", own["coverage_90"], ".0%", ""),
        ("Its 50% range held the real hand", own["coverage_50"], ".0%", ""),
        ("Size of the 90% range", own["combos_90"], ",.0f", " combos"),
        ("Chance it gave the real hand", narrower, ".1f", " times a blind guess"),
    ]
    return [
        *(
            (label, f"{f['value']:{style}}{unit}", f"95% interval: {interval(f, style)}")
            for label, f, style, unit in tiles
        ),
        ("Reads scored", f"{part['n']:,}", "at each player's last action after the flop"),
    ]


def models_html(part: Part) -> str:
    rows = [
        ("", [f"{name} <small>{HINTS[measure]}</small>", *model_cells(part, measure)])
        for measure, (name, _) in MEASURE_NAMES.items()
    ]
    return list_html(["", *MODELS], rows, right=MODELS)


def groups_html(groups: Sequence[Part], title: str, measure: str) -> str:
    rows = []
    for group in groups:
        name = group["group"].title() if title == "Street" else group["group"] or "No site"
        link = player_url(int(group["player"])) if "player" in group else ""
        rows.append((link, [name_html(name), f"{group['n']:,}", *model_cells(group, measure)]))
    return list_html([title, "Reads", *MODELS], rows, right=["Reads", *MODELS])


def sizes_html(check: bet_words.Check) -> str:
    titles, rows = ["Size of bet", check.counted, check.happened, "The model expected"], []
    for size, row in check.sizes.items():
        real, expected = row["realised"], row["predicted"]["value"]
        tone = ' class="tr-lost"' * bool(bet_words.lean(row))
        expectation = "" if expected is None else f"<b{tone}>{expected:.1%}</b>"
        rows.append(("", [escape(SIZE_LABELS[size]), f"{real['n']:,}", figure_html(real, ".1%"), expectation]))
    return list_html(titles, rows, right=titles[1:])


def gaps_html(checks: Sequence[bet_words.Check]) -> str:
    rows = [
        (
            "",
            [
                check.name,
                *(figure_html(check.sizes[s]["gap"], "+.1%") if s in check.sizes else "" for s in SIZE_LABELS),
            ],
        )
        for check in checks
    ]
    return list_html(["Real less expected", *SIZE_LABELS.values()], rows, right=SIZE_LABELS.values())


def bounds_html(limits: Part) -> str:
    rows = [
        ("", [name, *(bounds(limits[model][measure], style) for model in MODEL_NAMES)])
        for measure, (name, style) in MEASURE_NAMES.items()
        if measure in limits[BEST]
    ]
    return list_html(["Whatever was mucked", *MODELS], rows, right=MODELS)


def misses_html(misses: Sequence[Part], audit: int) -> str:
    titles = ["Player", "Held", "Board", "Last action", "Less likely than a blind guess", "Bits"]
    rows = [
        (
            hand_url(miss["hand"], miss["decision"], miss=audit),
            [
                name_html(miss["name"]),
                cards_html(miss["cards"], small=True),
                cards_html(miss["board"], small=True),
                f"{escape(miss['line'])} <small>{miss['street']}</small>",
                f"{2 ** -miss['bits']:,.{int(miss['bits'] > -3)}f} times",
                minus(f"{miss['bits']:.1f}"),
            ],
        )
        for miss in misses
    ]
    return list_html(titles, rows, right=titles[-2:])


def model_cells(part: Part, measure: str) -> list[str]:
    """Red marks a figure that is worse than claimed, or than a blind guess, beyond its interval."""
    style, floor = MEASURE_NAMES[measure][1], CLAIMS.get(measure, 0)
    return [figure_html(part["models"][model][measure], style, floor) for model in MODEL_NAMES]


def figure_html(figure: Part, style: str, floor: float | None = None) -> str:
    if figure["value"] is None:
        return f"<small>{TOO_LITTLE}</small>"
    value, ends = minus(format(figure["value"], style)), minus(interval(figure, style))
    tone = ' class="tr-lost"' if floor is not None and figure["high"] < floor else ""
    return f"<b{tone}>{value}</b>" + f" <small>{ends}</small>" * bool(figure["low"] < figure["high"])


def diagrams(points: Mapping[str, Sequence[tuple[float, Part]]], said: str, happened: str) -> None:
    """Plot what each model said against what happened. An honest model keeps to the diagonal."""
    found = {model: [point for point in points[model] if point[1]["value"] is not None] for model in MODEL_NAMES}
    if not any(found.values()):
        return note(f"There is {TOO_LITTLE} to draw this.")
    for column, (model, own) in zip(st.columns(len(found)), found.items(), strict=True):
        with column, st.container(border=True):
            show_chart(diagram(own, said, happened, COLOURS[model]).properties(title=MODEL_NAMES[model]), 310)


def diagram(points: Sequence[tuple[float, Part]], said: str, happened: str, colour: str) -> Any:
    rows = [(x, y["value"], y["low"], y["high"], interval(y, ".1%"), y["n"]) for x, y in points]
    scale, axis = alt.Scale(domain=[0, 1]), alt.Axis(format="%", values=[0, 0.25, 0.5, 0.75, 1])
    place: dict[str, Any] = {
        "x": alt.X("x:Q", title=said, scale=scale, axis=axis),
        "y": alt.Y("y:Q", title=happened, scale=scale, axis=axis),
    }
    base = alt.Chart(pd.DataFrame(rows, columns=["x", "y", "low", "high", "interval", "n"])).encode(
        **place,
        tooltip=[
            alt.Tooltip("x:Q", title=said, format=".1%"),
            alt.Tooltip("y:Q", title=happened, format=".1%"),
            alt.Tooltip("interval:N", title="95% interval"),
            alt.Tooltip("n:Q", format=","),
        ],
    )
    diagonal = alt.Chart(pd.DataFrame({"x": [0, 1], "y": [0, 1]})).encode(**place)
    return alt.layer(
        diagonal.mark_line(color=GREY, strokeDash=[4, 4], strokeWidth=1),
        base.mark_rule(color=colour, strokeWidth=2).encode(y="low:Q", y2="high:Q"),
        base.mark_point(color=colour, filled=True, size=55, opacity=1),
    )


def grade_check(db: Engine, filters: Filters, valued: int) -> GradeCheck | None:
    """Grading adds rows but no event, so the count of graded hands is part of the cache's key."""
    return checked_grades(db, filters)


def show_grades(check: GradeCheck | None) -> None:
    section("Are the grades right?", "What the grader expected your actions to win, beside what they really won.")
    if check is None:
        advice = "This needs graded hands of a player whose cards are always known, such as your own."
        return empty_state("Nothing to check yet", advice, ("Grade your hands", page_url("leaks")))
    for finding in check.findings:
        notice(*finding)
    titles = ("Decisions", "Number", "Expected, bb", "Really won, bb", "Difference")
    rows = [
        ("", [row.name, f"{row.won['n']:,}", minus(f"{row.expected:+.2f}"), *map(amount_html, (row.won, row.gap))])
        for row in check.rows
    ]
    st.html(list_html(titles, rows, right=titles[1:]))
    note(
        "The expected value is the baseline's, which no fit on these hands can flatter. Results count from the "
        "decision on, with an all-in at its equity. You win more than the baseline where opponents play worse than it "
        "does, and less where you play on worse. Small print is the 95% interval, clustered by hand."
    )


def amount_html(figure: Figure) -> str:
    if figure["value"] is None:
        return f"<small>{TOO_LITTLE}</small>"
    return minus(f"{figure['value']:+.2f} <small>{figure['low']:+.2f} to {figure['high']:+.2f}</small>")


filters = filter_bar()
chosen, last = given_filters(filters), data.report(latest_audit, filters)
with toolbar():
    simulated = last is not None and last.report["simulated"]
    heading("How sure can I be?", "The ranges, tested against the cards really held.", ["Simulated"] * simulated)
    st.button(
        "Run the audit", type="secondary" if last else "primary", icon=":material/play_arrow:", disabled=jobs.busy(),
        on_click=start_audit, args=(chosen,),
    )  # fmt: skip
with st.container():
    jobs.job_panel("audit", show=show_outcome)
if last:
    show_standing(last, chosen)
    show_report(last.report, last.number)
elif not jobs.busy():
    empty_state(
        "No audit yet",
        "Press Run the audit. It fits the model on your earlier hands, hides the cards of the later ones, and counts "
        "how often the ranges were right. It takes a few minutes at most, and changes none of your ranges.",
    )
show_grades(data.report(grade_check, filters, count_valued(data.database())))
