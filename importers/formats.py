"""The table of formats, and the step from a hand's text to its record."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from theread.importers import eight88, ggpoker, ignition, ohh, phh, phh_file, pokernow, pokerstars, winamax, wpn
from theread.importers.entries import CancelledHandError, Entry, LineError, Refusal, Skipped
from theread.poker.hand import Hand


class Format(NamedTuple):
    name: str  # stored with every hand's text, so it never changes
    recognise: Callable[[str], bool]  # given the start of a file
    split: Callable[[Iterable[str]], Iterator[tuple[int, str]]]  # lines without their ends -> (first line, text)
    translate: Callable[[str], Hand]  # raises ValueError, at best a LineError, or CancelledHandError


_SITES = {
    "pokernow": pokernow,
    "ohh": ohh,
    "ggpoker": ggpoker,
    "pokerstars": pokerstars,
    "ignition": ignition,
    "winamax": winamax,
    "888poker": eight88,
    "wpn": wpn,
}
FORMATS = {
    "phh": Format("phh", phh_file.recognise, phh_file.split, phh.translate),
    **{name: Format(name, site.recognise, site.split, site.translate) for name, site in _SITES.items()},
}


def recognise(head: str) -> Format | None:
    return next((format for format in FORMATS.values() if format.recognise(head)), None)


def translate(entry: Entry) -> Hand | Refusal | Skipped:
    file, line, name, text = entry
    if name not in FORMATS:
        return Refusal(file, line, f"this version does not know the format {name!r}")
    try:
        return FORMATS[name].translate(text)
    except CancelledHandError as error:
        return Skipped(file, line, str(error))
    except LineError as error:
        return Refusal(file, line + error.offset, str(error))
    except ValueError as error:
        return Refusal(file, line, str(error))
    except Exception as error:  # noqa: BLE001  A fault of ours in one hand must not cost the user its neighbours.
        return Refusal(file, line, f"the {name} importer failed on this hand, which is a bug: {error!r:.200}")
