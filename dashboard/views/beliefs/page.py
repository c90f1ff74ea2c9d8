"""Beliefs: what a transformer works out for itself when it is only trained to continue hands."""

from html import escape

import streamlit as st

from theread.beliefs import report, wording
from theread.dashboard.views.beliefs import results as study
from theread.dashboard.views.beliefs.one_hand import show_one_hand
from theread.dashboard.widgets.blocks import heading, note_html, tag_html, view_switch

VIEWS = {
    "reads": ("Its read of opponents", study.show_reads),
    "probes": ("What it knows", study.show_probes),
    "steering": ("Does it use it?", study.show_steering),
    "sizes": ("More hands", study.show_sizes),
    "maps": ("Maps", study.show_maps),
    "details": ("Details", study.show_details),
}
results = report.shipped_results()
scored = wording.read_after_flop(report.guesses(results), results)["trained"]

heading("Beliefs", "A research study, which gives no advice.")
basis = (
    f"The network is a small language model that learned from {results['model']['hands']:,} real hands. This answer "
    f"was worked out in advance, from {scored['n']:,} decisions after the flop in other hands."
)
st.html(
    f'<div class="tr-panel tr-question"><h2>{escape(wording.QUESTION)}</h2><p>{escape(wording.answer(results))}</p>'
    f"{note_html(basis)}</div>"
)
view = view_switch("beliefs", {"hand": "One hand"} | {name: title for name, (title, _) in VIEWS.items()}, "hand")
if view == "hand":
    show_one_hand()
else:
    origin = f"These figures come with the program, from {' and '.join(report.sites(results))} hands that no model "
    origin += "here learned from. Your own hands do not change them."
    st.html(f'<p class="tr-note">{tag_html("Precomputed")} {escape(origin)}</p>')
    VIEWS[view][1](results)
