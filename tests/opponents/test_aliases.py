from tests.made_hands import made_hand, store
from theread.hands.statements import link
from theread.opponents.aliases import likely_aliases


def test_like_names_that_never_met_are_suggested_until_they_are_linked(db):
    tables = [("Ann @ a1", "Mike1", "Mike2"), ("Ann @ a1", "Zed"), ("ann_ @ b2", "Zed")]
    tables += [(f"Player {number}", "Zed") for number in range(6)]
    store(db, [made_hand(number, names=names) for number, names in enumerate(tables)])
    [alias] = likely_aliases(db)
    assert (alias.name, alias.to_name) == ("Testroom/ann_ @ b2", "Testroom/Ann @ a1")
    link(db, alias.player, alias.to)
    assert likely_aliases(db) == []
