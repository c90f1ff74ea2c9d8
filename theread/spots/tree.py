"""A heads-up pot as a tree: who is to act after each line, and the spot that they are in."""

from typing import NamedTuple

from theread.poker.hand import STREETS
from theread.poker.steps import LONGEST_PATH
from theread.spots.situations import NONE, SpotFilter

# Only these parts hold all along a line. The positions and the role are given as the first to act has them.
ALONG = ("pot_type", "position", "versus", "role", "depth", "dealt")


class Node(NamedTuple):
    path: tuple[str, ...]  # the actions since the flop
    street: str
    side: str  # "out" or "in"
    facing_bet: bool
    spot: SpotFilter

    @property
    def moves(self) -> dict[str, str]:
        """Name the action that each share stands for here."""
        return (
            {"fold": "fold", "call": "call", "raise": "raise"} if self.facing_bet else {"call": "check", "raise": "bet"}
        )


def nodes(spot: SpotFilter) -> list[Node]:
    """Give the decisions along the spot's path, as far as it could have been played and has one to come."""
    given = {name: value for name, value in spot.parts.items() if name in ALONG}
    if "role" in given:
        given.setdefault("pot_type", "any raised")
    other = {"raiser": "not raiser", "not raiser": "raiser"}.get(given.get("role", ""))
    turned = given | {"position": given.get("versus"), "versus": given.get("position")}
    turned |= {"role": other if given.get("pot_type") not in ("limped", "bomb pot") else None}
    moves = [move for move in spot.parts.get("path", NONE).split(", ") if move != NONE]
    found, street, last, facing = [], 1, False, False
    for done, move in enumerate([*moves, ""]):
        here = SpotFilter.of(**(turned if last else given), street=STREETS[street], path=" ".join(moves[:done]) or NONE)
        found.append(Node(tuple(moves[:done]), STREETS[street], "in" if last else "out", facing, here))
        closes = move == "call" or (move == "check" and last)
        if move not in found[-1].moves.values() or (closes and street == len(STREETS) - 1):
            break
        street, last, facing = street + closes, not (closes or last), move in ("bet", "raise")
    return found


def after(spot: SpotFilter, node: Node, move: str) -> SpotFilter | None:
    """Give the spot with this move made at the node, or None if no decision follows."""
    if move == "fold" or len(node.path) >= LONGEST_PATH - 1:
        return None
    onward = spot.narrowed(path=" ".join((*node.path, move)))
    return onward if len(nodes(onward)) > len(node.path) + 1 else None
