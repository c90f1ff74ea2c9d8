"""Headings, notices, figures and lists. Each takes plain text, which never reaches Streamlit's Markdown."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from html import escape
from typing import Any

import streamlit as st


def heading(title: str, detail: str = "", tags: Iterable[str] = ()) -> None:
    badges = "".join(tag_html(tag, "warn") for tag in tags)
    st.html(f'<div class="tr-heading"><h1><bdi>{escape(title)}</bdi></h1>{badges}<p>{escape(detail)}</p></div>')


def section(title: str, detail: str = "") -> None:
    st.html(f'<div class="tr-heading minor"><h2><bdi>{escape(title)}</bdi></h2><p>{escape(detail)}</p></div>')


def note(text: str) -> None:
    st.html(f'<p class="tr-note">{escape(text)}</p>')


def notice(text: str, tone: str = "warn") -> None:
    """`tone` is "good", "warn" or "bad"."""
    st.html(f'<div class="tr-notice {tone}" role="status">{escape(text)}</div>')


def empty_state(title: str, advice: str, link: tuple[str, str] | None = None) -> None:
    """What is missing and what to do about it. `link` is a label and an address from `links`."""
    action = f'<a class="tr-action" href="{escape(link[1])}">{escape(link[0])}</a>' if link else ""
    st.html(f'<div class="tr-panel tr-empty"><h2>{escape(title)}</h2><p>{escape(advice)}</p>{action}</div>')


def figures(tiles: Iterable[Sequence[str]]) -> None:
    """A row of tiles, each a label, a value, small print and, if it is a link, an address."""
    drawn = "".join(
        f'<a class="tr-panel"{_href("".join(url))}><span>{escape(label)}</span><b>{escape(value)}</b>'
        f"<small>{escape(detail)}</small></a>"
        for label, value, detail, *url in tiles
    )
    st.html(f'<div class="tr-figures">{drawn}</div>')


def tag_html(text: str, tone: str = "") -> str:
    return f'<span class="tr-tag {tone}">{escape(text)}</span>'


def list_html(titles: Sequence[str], rows: Iterable[tuple[str, Sequence[str]]], right: Collection[str] = ()) -> str:
    """Rows that are links: each is an address and its cells, which are HTML, so the caller escapes them."""
    sides = [' class="right"' if title in right else "" for title in titles]

    def cells(contents: Iterable[str]) -> str:
        return "".join(f"<span{side}>{cell}</span>" for side, cell in zip(sides, contents, strict=True))

    body = "".join(f"<a{_href(url)}>{cells(row)}</a>" for url, row in rows)
    head = f"<header>{cells(map(escape, titles))}</header>"
    return f'<div class="tr-panel tr-scroll"><div class="tr-list">{head}{body}</div></div>'


def distinct(options: Mapping[Any, str]) -> dict[Any, str]:
    """Labels for a select box. Streamlit tells options apart by their labels, and two players can share a name."""
    seen: Counter[str] = Counter()
    labels = {}
    for option, text in options.items():
        seen[text] += 1
        labels[option] = text if seen[text] == 1 else f"{text} #{seen[text]}"
    return labels


def _href(url: str) -> str:
    return f' href="{escape(url)}"' if url else ""
