"""A bot for no-limit hold'em and Short Deck PLO5: how it decides, learns and plays, and what it says of stored hands.

Each game's package has its rules layer and makes its training data, and `layers` puts the other three on top.
`versions` loads a bot, `seated` gives it a chair in a `match` against `opponents`, and `replay` asks it about the
stored hands. `league` trains one, `measure` scores it, and `exploit` plays a best response against it.
"""
