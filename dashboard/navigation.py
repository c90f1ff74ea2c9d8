"""The pages, in groups by what a player wants to do."""

from typing import NamedTuple


class Page(NamedTuple):
    title: str
    icon: str  # It is one of Material's.
    purpose: str = ""  # A group's menu shows this under the title.


# Each page has a folder in views/. The first is the home page, and those of the nameless group stand alone in the bar.
GROUPS = {
    "": {"overview": Page("Overview", "monitoring"), "imports": Page("Import", "upload")},
    "Review your play": {
        "hands": Page("Hands", "playing_cards", "Replay a hand and see each range"),
        "leaks": Page("Leaks", "water_drop", "Find your costliest habits and mistakes"),
        "tournaments": Page("Tournaments", "trophy", "Follow your profit, and solve push or fold"),
    },
    "Study opponents": {
        "opponents": Page("Opponents", "groups", "Learn how to exploit one player"),
        "spots": Page("Spots", "filter_alt", "Ask how anyone plays a situation"),
        "calibration": Page("Calibration", "target", "Check how far to trust the reads"),
    },
    "Practise": {
        "train": Page("Train", "fitness_center", "Answer spots and have them graded"),
        "read": Page("Read", "edit_note", "Enter a hand and value each action"),
        "solver": Page("Solver", "account_tree", "Solve a spot and lock a strategy"),
    },
    "Experiment": {
        "bot": Page("Bot", "smart_toy", "Compare your play with the bot's"),
        "beliefs": Page("Beliefs", "neurology", "See what a network infers from the action"),
    },
}
PAGES = {name: page for group in GROUPS.values() for name, page in group.items()}


def navigation_css(current: str) -> str:
    """Streamlit's bar does not mark the group that is open, and its menus have no place for a second line."""
    place = len(GROUPS[""]) + next(place for place, group in enumerate(GROUPS.values()) if current in group)
    marked = f'[data-testid="stTopNav"] > :nth-child({place}) > button {{ background: var(--well); }}'
    return marked * (current not in GROUPS[""]) + "".join(
        f'a[href$="/{name}"] {{ --purpose: "{page.purpose}"; }}' for name, page in PAGES.items() if page.purpose
    )
