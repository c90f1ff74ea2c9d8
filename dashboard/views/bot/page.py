"""Bot: where it would have played the stored hands differently, matches, and how strong it is."""

import streamlit as st

from theread.dashboard import jobs
from theread.dashboard.views.bot.in_hands import show_agreement
from theread.dashboard.views.bot.matches import show_matches, show_outcome
from theread.dashboard.views.bot.strength import show_strength
from theread.dashboard.widgets.blocks import heading

heading("Bot", "A sparring partner and a second opinion. It sees only its own seat, and plays only here.")
with st.container():
    jobs.job_panel("bot", show=show_outcome)
for tab, show in zip(
    st.tabs(["In your hands", "Matches", "How strong is it?"]),
    (show_agreement, show_matches, show_strength),
    strict=True,
):
    with tab:
        show()
