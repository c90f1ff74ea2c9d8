"""The script that Streamlit runs: it draws the navigation, follows links, and runs the chosen page."""

import streamlit as st

from theread.dashboard import compiling
from theread.dashboard.launch import require_login
from theread.dashboard.links import follow_links, script_of
from theread.dashboard.navigation import GROUPS, PAGES, navigation_css
from theread.dashboard.theme import ICON, LOGO, style_html
from theread.dashboard.widgets.blocks import empty_state
from theread.store.errors import StoreError

st.set_page_config(page_icon=ICON, layout="wide")
require_login()
pages = {
    name: st.Page(script_of(name), title=title, icon=f":material/{icon}:", url_path=name, default=not place)
    for place, (name, (title, icon, _)) in enumerate(PAGES.items())
}
page = st.navigation({group: [pages[name] for name in names] for group, names in GROUPS.items()}, position="top")
st.set_page_config(page_title=f"{page.title} · The Read")
st.logo(LOGO, size="large")
current = next(name for name in pages if pages[name].title == page.title)
st.html(style_html())
st.html(f"<style>{navigation_css(current)}</style>")
follow_links(current)
compiling.show()
try:
    page.run()
except StoreError as error:
    empty_state("The database cannot be used", str(error))
