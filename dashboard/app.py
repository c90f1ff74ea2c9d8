"""The frame round every page: navigation, style, links, and errors in words."""

from pathlib import Path

import streamlit as st

from theread.dashboard.blocks import empty_state
from theread.dashboard.links import follow_links
from theread.dashboard.login import require_login
from theread.dashboard.theme import ICON, LOGO
from theread.store.database import StoreError

# A page is a file in views/, with its title and Material icon. The first is the home page.
PAGES = {
    "overview": ("Overview", "monitoring"),
    "hands": ("Hands", "playing_cards"),
    "opponents": ("Opponents", "groups"),
    "read": ("Read", "edit_note"),
    "train": ("Train", "fitness_center"),
    "leaks": ("Leaks", "water_drop"),
    "calibration": ("Calibration", "target"),
    "bot": ("Bot", "smart_toy"),
    "beliefs": ("Beliefs", "neurology"),
    "imports": ("Import", "upload"),
}

st.set_page_config(page_icon=ICON, layout="wide")
require_login()
pages = {
    name: st.Page(f"views/{name}.py", title=title, icon=f":material/{icon}:", default=not place)
    for place, (name, (title, icon)) in enumerate(PAGES.items())
}
page = st.navigation(list(pages.values()), position="top")
st.set_page_config(page_title=f"{page.title} · The Read")
st.logo(LOGO, size="large")
for sheet in ("frame.css", "poker.css"):
    st.html(Path(__file__).with_name(sheet))
follow_links(next(name for name in pages if pages[name].title == page.title), list(pages))
try:
    page.run()
except StoreError as error:
    empty_state("The database cannot be used", str(error))
