"""The parts that every page is built from: headings, notices, tiles, menus and lists.

Streamlit renders Markdown in most of its elements, so text from a user's files is drawn through these, which escape it.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from html import escape
from itertools import islice
from string import punctuation
from typing import Any, Literal, TypeVar, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from theread.store.rows import caseless

T = TypeVar("T")
MOST_OPTIONS = 500  # A browser stalls on a select box that is much longer.


def heading(title: str, detail: str = "", tags: Iterable[str] = ()) -> None:
    st.html(heading_html(title, detail, tags))


def section(title: str, detail: str = "") -> None:
    st.html(f'<div class="tr-heading minor"><h2><bdi>{escape(title)}</bdi></h2><p>{escape(detail)}</p></div>')


def note(text: str) -> None:
    st.html(note_html(text))


def notice(text: str, tone: str = "warn") -> None:
    """The tone is "good", "warn" or "bad"."""
    st.html(notice_html(text, tone))


def complain(problem: object) -> None:
    """Show an error's message as a sentence."""
    text = str(problem)
    notice(f"{text[0].upper()}{text[1:].rstrip('.')}.", "bad")


def empty_state(title: str, advice: str, link: tuple[str, str] | None = None) -> None:
    """Say what is missing and what to do about it. The link is a label and an address."""
    action = f'<a class="tr-action" href="{escape(link[1])}">{escape(link[0])}</a>' if link else ""
    st.html(f'<div class="tr-panel tr-empty"><h2>{escape(title)}</h2><p>{escape(advice)}</p>{action}</div>')


def figures(tiles: Iterable[Sequence[str]]) -> None:
    """Draw a row of tiles. Each has a label, a value, small print and, if it is a link, an address."""
    drawn = "".join(
        f'<a class="tr-panel"{_href("".join(url))}><span>{escape(label)}</span><b>{escape(value)}</b>'
        f"<small>{escape(detail)}</small></a>"
        for label, value, detail, *url in tiles
    )
    st.html(f'<div class="tr-figures">{drawn}</div>')


def toolbar(align: Literal["center", "bottom"] = "center", key: str | None = None) -> DeltaGenerator:
    """Lay the controls inside it out in a row. Those with labels above them line up at the bottom."""
    return st.container(horizontal=True, vertical_alignment=align, key=key)


def switch(label: str, options: Mapping[T, str] | Sequence[T], default: T | None = None, **looks: Any) -> T:
    """Draw a row of buttons, of which one is always chosen: at first the default, or else the first."""
    named = options if isinstance(options, Mapping) else {option: str(option) for option in options}
    first = next(iter(named)) if default is None else default
    looks = {"label_visibility": "collapsed"} | looks
    chosen: T = st.segmented_control(
        label, list(named), default=first, required=True, format_func=named.__getitem__, **looks
    )
    return chosen


def view_switch(page: str, views: Mapping[str, str], default: str) -> str:
    """The address holds the view, so that a link or a reload opens it."""

    def switched() -> None:
        st.query_params.from_dict({"view": st.session_state[key]})

    view = asked if (asked := st.query_params.get("view", "")) in views else default
    key = f"{page} view {view}"
    st.session_state.pop(key, None)
    return switch("View", views, view, key=key, on_change=switched)


def page_of(count: int, size: int, key: str, place: DeltaGenerator | None = None) -> slice:
    """Give the rows of a list's chosen page. The pager is drawn only if there are several."""
    pages = -(-count // size)
    first = size * ((place or st).pagination(pages, key=f"{key} {pages}") - 1) if pages > 1 else 0
    return slice(first, first + size)


def menu(label: str, options: Mapping[T, str], **looks: Any) -> T:
    """Draw a select box of labelled options. With ``index=None`` it starts empty, and may return None."""
    named = distinct(options)
    return cast(T, st.selectbox(label, list(named), format_func=named.__getitem__, **looks))


def number_field(label: str, key: str, first: float, **looks: Any) -> Any:
    """Draw a box with no limits, and return its number or None. The caller checks it, as with `out_of_range`.

    Given limits or a default, Streamlit would show a bad entry and quietly go on with the last good one.
    """
    st.session_state.setdefault(key, first)
    return st.number_input(label, value=None, key=key, **looks)


def out_of_range(name: str, number: float | None, least: float, most: float) -> str:
    """Say what is wrong with the number, if anything is."""
    return "" if number is not None and least <= number <= most else f"{name} must be from {least:,} to {most:,}."


def shortlist(options: Mapping[T, str], key: str, label: str = "Find a name", **looks: Any) -> Mapping[T, str]:
    """Narrow a long list for the select box with this key, by a search field. The present choice is always kept."""
    if len(options) <= MOST_OPTIONS:
        return options
    hint = f"Search all {len(options):,}"
    typed = st.text_input(label, key=f"find {key}", placeholder=hint, icon=":material/search:", **looks)
    wanted, chosen = caseless(typed.strip()), st.session_state.get(key)
    found = [option for option, text in options.items() if not wanted or wanted in caseless(text)]
    if wanted:  # A short name must not be crowded out by longer ones that contain it.
        found.sort(key=lambda option: not f"{caseless(options[option])} ".startswith(f"{wanted} "))
    kept: list[Any] = [*(chosen if isinstance(chosen, list) else [chosen]), *islice(found, MOST_OPTIONS)]
    return {option: options[option] for option in kept if option in options}


def distinct(options: Mapping[T, str]) -> dict[T, str]:
    """Number the labels that repeat. Streamlit tells options apart by their labels, and players can share a name."""
    seen: Counter[str] = Counter()
    labels = {}
    for option, text in options.items():
        seen[text] += 1
        labels[option] = text if seen[text] == 1 else f"{text} #{seen[text]}"
    return labels


def heading_html(title: str, detail: str = "", tags: Iterable[str] = ()) -> str:
    badges = "".join(tag_html(tag, "warn") for tag in tags)
    return f'<div class="tr-heading"><h1>{name_html(title)}</h1>{badges}<p>{escape(detail)}</p></div>'


def note_html(text: str) -> str:
    return f'<p class="tr-note">{escape(text)}</p>'


def notice_html(text: str, tone: str = "warn") -> str:
    return f'<div class="tr-notice {tone}" role="status">{escape(text)}</div>'


def tag_html(text: str, tone: str = "") -> str:
    return f'<span class="tr-tag {tone}">{escape(text)}</span>'


def tone_of(amount: float | Decimal | None) -> str:
    """Give the class that colours an amount won or lost."""
    return "tr-muted" if not amount else "tr-won" if amount > 0 else "tr-lost"


def name_html(name: str) -> str:
    """Isolate a name, so that one written from right to left does not reorder the text round it."""
    return f"<bdi>{escape(name)}</bdi>"


def link_html(url: str, content: str) -> str:
    """Wrap HTML in a link, if there is an address."""
    return f"<a{_href(url)}>{content}</a>" if url else content


def list_html(
    titles: Sequence[str],
    rows: Iterable[tuple[str, Sequence[str]]],
    right: Collection[str] = (),
    title_urls: Mapping[str, str] | None = None,
    minor: Collection[str] = (),
) -> str:
    """Each row is an address, which may be empty, and its cells. The cells are HTML, so the caller escapes them.

    A phone leaves out the ``minor`` columns, so that the others fit.
    """
    classes = (" ".join(["right"] * (title in right) + ["minor"] * (title in minor)) for title in titles)
    sides = [f' class="{names}"' if names else "" for names in classes]

    def cells(contents: Iterable[str]) -> str:
        return "".join(f"<span{side}>{cell}</span>" for side, cell in zip(sides, contents, strict=True))

    body = "".join(f"<a{_href(url)}>{cells(row)}</a>" for url, row in rows)
    head = cells(link_html((title_urls or {}).get(title, ""), escape(title)) for title in titles)
    return f'<div class="tr-panel tr-scroll"><div class="tr-list"><header>{head}</header>{body}</div></div>'


def as_text(label: str) -> str:
    """Escape a user's text for a label that Streamlit renders as Markdown."""
    return "".join(f"\\{letter}" if letter in punctuation else letter for letter in label)


def minus(number: str) -> str:
    """Give a formatted number a true minus sign."""
    return number.replace("-", "−")


def to_the_minute(timestamp: str) -> str:
    return timestamp[:16].replace("T", " ")


def _href(url: str) -> str:
    return f' href="{escape(url)}"' if url else ""
