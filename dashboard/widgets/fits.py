"""The range model: the buttons that fit it and read with it, and the switch between learned and classic."""

import streamlit as st

from theread.dashboard import data, jobs
from theread.dashboard.widgets.blocks import notice, toolbar
from theread.hands.fits import MODEL_NAMES, ModelName, chosen_model, describe_fit, fit_status
from theread.hands.reads import unread_count


def fit_panel() -> None:
    """Draw nothing unless a new fit is due or the stored reads are stale."""
    if jobs.busy():
        return
    due, unread = data.report(fit_status).due, unread_count(data.database())
    if not due and not unread:
        return
    stale = f"Hands whose stored ranges and equity are missing or stale: {unread:,}. The replayer works without them."
    with toolbar():
        notice(f"{due} {stale if unread else ''}".strip())
        if due:
            fitting = "Fitting the model", ["fit", "--replay", "--json"]
            st.button("Fit now", type="primary", on_click=jobs.start, args=fitting)
        if unread:
            st.button("Read them now", on_click=jobs.start, args=("Reading hands", ["replay", "--json"]))


def fit_jobs_panel() -> None:
    """Offer the fit below the state of the latest one."""
    with st.container():
        jobs.job_panel("fit", "replay", show=show_fit_outcome)
        fit_panel()


def show_fit_outcome(outcome: jobs.JobOutcome) -> None:
    report = outcome.report
    if outcome.command == "fit":
        notice(" ".join(describe_fit(report)), "good" if report["adopted"] else "warn")
    else:
        notice(f"Read {report['decisions']:,} decisions in {report['hands']:,} hands.", "good")


def model_in_view() -> ModelName:
    """The switch's setting lasts for the tab, and changes nothing that is stored."""
    name: ModelName = st.session_state.get("range model") or data.report(chosen_model)
    return name


def model_switch() -> None:
    st.session_state["model switch"] = model_in_view()
    st.segmented_control(
        "Range model", MODEL_NAMES, required=True, format_func=str.title, key="model switch",
        label_visibility="collapsed", on_change=_switch,
    )  # fmt: skip


def _switch() -> None:
    st.session_state["range model"] = st.session_state["model switch"]
