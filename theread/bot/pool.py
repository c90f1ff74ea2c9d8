"""The opponents that the bot trains against, and those that it never meets in training or tuning."""

from theread.bot.mind import BRAIN
from theread.bot.records import Record, blank
from theread.bot.styles import Style

_TIGHT = Style(0.7, 0.78, 0.13, 0.5, 0.64, 0.76, 0.28, 0.0, 0.7, 0.1)
_LOOSE = Style(0.92, 1.0, 0.22, 0.58, 0.58, 0.7, 0.48, 0.02, 0.8, 0.08)
_BALANCED = Style(0.8, 0.95, 0.16, 0.54, 0.62, 0.74, 0.36, 0.01, 0.6, 0.2)
_TRAPPER = Style(0.6, 0.95, 0.1, 0.52, 0.66, 0.72, 0.25, 0.02, 0.9, 0.45)

BASELINES = ("caller", "folder", "random", "honest")
POOL = {
    "caller": Style(margin=1.0),
    "folder": Style(timid=1.0),
    "random": Style(margin=1.0, size=0.8, wild=0.33, timid=0.4),
    "honest": Style(0.4, 0.8, 0.08, 1.0, 0.7, 0.85),
    "tight": _TIGHT,
    "loose": _LOOSE,
    "balanced": _BALANCED,
    "trapper": _TRAPPER,
    "tight-nit": _TIGHT._replace(opens=0.35, plays=0.45, reraises=0.06, respect=0.35, bluffs=0.1, margin=-0.07),
    "tight-small": _TIGHT._replace(value=0.57, bluffs=0.4, size=0.4),
    "loose-maniac": _LOOSE._replace(reraises=0.45, respect=0.75, value=0.5, raises=0.6, bluffs=0.8, wild=0.3),
    "loose-large": _LOOSE._replace(size=1.4, value=0.66),
    "balanced-station": _BALANCED._replace(opens=0.3, plays=1.1, reraises=0.05, value=0.72, bluffs=0.1, margin=0.16),
    "balanced-wary": _BALANCED._replace(respect=0.35, margin=-0.04, bluffs=0.2),
    "trapper-sticky": _TRAPPER._replace(respect=0.7, margin=0.06, bluffs=0.4),
    "trapper-shover": _TRAPPER._replace(size=6.0, opens=0.3, bluffs=0.1, value=0.72),
}
UNSEEN = {
    "rock": Style(0.15, 0.3, 0.03, 0.3, 0.8, 0.9, 0.0, -0.1, 0.6),
    "limper": Style(0.05, 1.1, 0.02, 0.6, 0.85, 0.93, 0.02, 0.05, 0.5, 0.3),
    "sheriff": Style(0.2, 0.9, 0.04, 0.9, 0.78, 0.9, 0.0, 0.1, 0.55, 0.5),
    "needler": Style(0.95, 1.1, 0.25, 0.6, 0.45, 0.68, 0.7, 0.0, 0.25),
    "bully": Style(0.85, 0.9, 0.3, 0.45, 0.6, 0.7, 0.75, -0.03, 1.1),
    "raiser": Style(size=1.0, wild=1.0),
}


def styled(style: Style) -> Record:
    brain = blank(BRAIN)
    brain["styled"], brain["style"] = 1, style
    return brain
