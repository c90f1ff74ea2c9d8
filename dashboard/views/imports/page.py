"""Import: bring hands in, see what was refused, give sites their time zones, and take an import back."""

from datetime import date
from html import escape
from typing import Any, BinaryIO

import pandas as pd
import streamlit as st

from theread.dashboard import data, jobs
from theread.dashboard.links import page_button
from theread.dashboard.widgets.blocks import (
    empty_state,
    figures,
    heading,
    menu,
    name_html,
    note,
    notice,
    section,
    to_the_minute,
    toolbar,
)
from theread.dashboard.widgets.downloads import download_button
from theread.dashboard.widgets.fits import fit_panel, show_fit_outcome
from theread.dashboard.widgets.importing import import_sources, later
from theread.dashboard.widgets.people import ask_whose_hand
from theread.hands.listing import log_position
from theread.hands.past_imports import Refused, Withdrawal, every_refusal, import_records, refused_by, reread_due
from theread.hands.refusals import Reason
from theread.hands.rereading import summary
from theread.hands.zones import SiteZone, site_zones, sites_without_zone, zone_names
from theread.store.backup import write_backup

COLUMNS = {
    "id": st.column_config.NumberColumn("#", width=36),
    "label": st.column_config.TextColumn("Source", width=170),
    "started_at": st.column_config.TextColumn("When (UTC)"),
    "imported": st.column_config.NumberColumn("Imported", format="localized"),
    "duplicates": st.column_config.NumberColumn("Duplicates", format="localized"),
    "refused": st.column_config.NumberColumn("Refused", format="localized"),
    "summaries": st.column_config.NumberColumn("Summaries", format="localized"),
    "state": st.column_config.TextColumn("State"),
}
MOST_FOLDERS, MOST_REASONS = 3, 12


def show_outcome(outcome: jobs.JobOutcome) -> None:
    report = outcome.report
    if outcome.command in ("fit", "replay"):
        show_fit_outcome(outcome)
    elif outcome.command == "withdraw":
        notice(Withdrawal(**report).sentence(), "good")
    elif outcome.command == "zone":
        notice(SiteZone(**report).sentence(), "good")
    elif outcome.command == "reread":
        notice(summary(report), "warn" if report["kept_count"] else "good")
        show_reasons([Reason(**reason) for reason in report["reasons"]])
    elif outcome.command == "import":
        show_import(report)


def show_import(report: dict[str, Any]) -> None:
    refused = data.report(refused_by, report["import_id"])
    show_losses(refused)
    figures(
        [
            ("Imported", f"{report['imported']:,}", "new hands"),
            ("Duplicates", f"{report['duplicates']:,}", "already here"),
            ("Skipped", f"{report['skipped']:,}", "cancelled hands"),
            (
                "Refused",
                f"{report['refused_count']:,}",
                "listed below" if refused.refused else "all was understood",
            ),
        ]
    )
    if summed_up := report["summaries"] + report["duplicate_summaries"]:
        note(f"Tournament summaries: {report['summaries']:,} new, and {report['duplicate_summaries']:,} already here.")
    if report["carried_on"] is not None:
        note(f"This finishes import {refused.import_id}. Stored before it was stopped: {report['carried_on']:,}.")
    if report["corrected"]:
        note(f"Stored hands that an earlier version had misread, and that are now corrected: {report['corrected']:,}.")
    if refused.refused:
        st.session_state.refusals_shown = refused.import_id
        show_reasons(refused.reasons)
    with toolbar():
        if report["imported"]:
            page_button("See the results", "arrow_forward", "overview")
        if summed_up:
            page_button("See the tournaments", "arrow_forward", "tournaments")
        offer_every_refusal(refused)


def show_losses(refused: Refused) -> None:
    if refused.lost:
        more = len(refused.lost) - MOST_FOLDERS
        lines = [folder.sentence() for folder in refused.lost[:MOST_FOLDERS]]
        notice("\n".join(lines + [f"The same goes for {more:,} more."] * (more > 0)), "bad")


def show_reasons(reasons: list[Reason]) -> None:
    if reasons:
        st.html(reasons_html(reasons[:MOST_REASONS]))
    if rest := reasons[MOST_REASONS:]:
        with st.expander(f"Rarer reasons: {len(rest):,}"):
            st.html(reasons_html(rest))


def reasons_html(reasons: list[Reason]) -> str:
    rows = "".join(
        f"<div><b>{refused:,}</b><p><bdi>{escape(reason)}</bdi>"
        f"<small>{'The first is in ' * (refused > 1)}<bdi>{escape(file)}</bdi>, line {line:,}</small></p></div>"
        for _, refused, file, line, reason in reasons
    )
    return f'<div class="tr-panel tr-reasons">{rows}</div>'


def offer_every_refusal(refused: Refused) -> None:
    db, number = data.database(), refused.import_id

    def write(out: BinaryIO) -> int:
        out.writelines(f"{file}:{line}: {reason}\n".encode() for file, line, reason in every_refusal(db, number))
        return refused.refused

    if refused.refused > len(refused.reasons) > 0:
        download_button("Download every refusal", f"theread-import-{number}-refusals.txt", write)


def past_refusals(rows: list[dict[str, Any]]) -> None:
    shown = st.session_state.pop("refusals_shown", None)
    labels = {row["id"]: title_of(row) for row in rows if row["refused"] and row["id"] != shown}
    if not labels:
        return
    section("Refused earlier", "Refusals that differ only in a name, an amount or a card are counted together.")
    chosen = menu("Import", labels, key="refusals", label_visibility="collapsed", width=560)
    refused = data.report(refused_by, chosen)
    show_losses(refused)
    show_reasons(refused.reasons)
    with toolbar():
        offer_every_refusal(refused)
        note(refused.sentence())


def title_of(row: dict[str, Any]) -> str:
    return f"{row['id']}. {row['label']}"


def ask_for_zones() -> None:
    if sites := data.report(sites_without_zone):
        notice(f"Some hands from {', '.join(sites)} name no time zone. Choose it under Time zones, below.")


def time_zones() -> None:
    if not (sites := data.report(site_zones)):
        return
    section("Time zones", "For sites that write none")
    note("Choose the zone of the files' clock, often your own. Stored hands follow, with daylight saving.")
    for site in sites:
        key, names = f"zone {site.site} {site.zone}", zone_names()
        with toolbar():
            st.html(f"<b>{name_html(site.site)}</b>", width=110)
            chosen = st.selectbox(
                "Time zone", names, names.index(site.zone) if site.zone in names else None, key=key,
                placeholder="Not set", label_visibility="collapsed", width=220, disabled=jobs.busy(),
            )  # fmt: skip
            idle = jobs.busy() or chosen is None or (chosen == site.zone and not site.unfinished)
            st.button("Set", key=f"set {key}", disabled=idle, on_click=start_zone, args=(site.site, chosen))
            if site.zone or site.unfinished:
                st.button(
                    "Clear", key=f"clear {key}", disabled=jobs.busy(), on_click=start_zone, args=(site.site, None)
                )
            if site.waiting and not site.unfinished:
                note(f"{site.waiting:,} hand{'s' * (site.waiting > 1)} as written")
        if site.unfinished and not jobs.busy():
            notice(site.sentence())


def start_zone(site: str, zone: str | None) -> None:
    change = ["--", site, zone] if zone else ["--clear", "--", site]
    jobs.start(f"Moving the times of {site}", ["zone", "--json", *change])


def start_reread() -> None:
    jobs.start("Reading the stored text again", ["reread", "--json", *later()])


def offer_reread() -> None:
    if data.report(reread_due):
        with toolbar():
            notice("Importers have been mended since some hands were stored. Correcting keeps your tags and notes.")
            st.button("Correct stored hands", on_click=start_reread)


def import_history(rows: list[dict[str, Any]]) -> None:
    if not rows:
        advice = "Give a folder, upload hand histories or paste a hand. To look round first, run: theread demo"
        return None if jobs.busy() else empty_state("Nothing imported yet", advice)
    section("Imports")
    shown = pd.DataFrame([row | {"started_at": to_the_minute(row["started_at"])} for row in rows])
    st.dataframe(shown, hide_index=True, column_order=list(COLUMNS), column_config=COLUMNS)
    for row in rows if not jobs.busy() else ():
        if row["state"] == "unfinished":
            note(f"Import {row['id']} has not finished. If it was stopped, import the same files to carry it on.")
        elif row["state"] == "withdrawing":
            notice(f"Import {row['id']} is only partly withdrawn. Withdraw it again to finish.")
    labels = {row["id"]: title_of(row) for row in rows if row["state"] != "withdrawn"}
    if not labels:
        return
    chosen = menu(
        "Withdraw an import", labels, index=None, placeholder="Choose one", key="withdraw", disabled=jobs.busy()
    )
    if chosen is not None:
        notice("Its hands and summaries will go, unless another import also has them. Importing again restores them.")
        if st.button("Withdraw", icon=":material/undo:", disabled=jobs.busy()):
            jobs.start(f"Withdrawing import {chosen}", ["withdraw", str(chosen), "--no-replay", "--json"])
            st.rerun()


def backup_button() -> None:
    db = data.database()
    section("Backup", "Every hand, tag, note and link, in one file")
    with toolbar():
        download_button("Download a backup", f"theread-{date.today()}.jsonl.gz", lambda out: write_backup(db, out))
        note("To restore it: theread --db NEW restore FILE. A damaged database gives none; theread check says why.")


heading("Import", "Files are recognised by their content, and nothing leaves this computer.")
with st.container():
    jobs.job_panel(show=show_outcome)
    if not jobs.busy():
        ask_whose_hand()
        fit_panel()
        ask_for_zones()
        offer_reread()
past = data.report(import_records)
left, right = st.columns([5, 6], gap="large")
with left:
    import_sources()
with right:
    import_history(past)
    time_zones()
    if log_position(data.database()):
        backup_button()
past_refusals(past)
