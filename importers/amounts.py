"""Amounts as poker sites spell them."""

import re
from functools import lru_cache

from theread.poker import money

SYMBOLS = {"$": "USD", "€": "EUR", "£": "GBP", "₹": "INR", "¥": "CNY", "￥": "CNY", "₽": "RUB", "₩": "KRW", "₮": "USDT"}

_AROUND = "".join(SYMBOLS) + " \xa0\u202f"
# The groups of thousands share one separator. Indian groups have two digits, but for the last.
_NUMBER = re.compile(
    r"([0-9]*|[1-9][0-9]{0,2}([,. '\u2019\xa0\u202f])(?:[0-9]{2,3}\2)*[0-9]{3})(?:(?!\2)[.,]([0-9]+))?"
)
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")


@lru_cache(maxsize=2**16)
def amount(text: str) -> int:
    """``$1,234.50``, ``1 234,50 €``, ``1.234,5`` or ``1234``, in the units of `money`.

    No site deals in thousandths, so ``1,234`` and ``1.234`` are both a thousand and more.
    """
    bare = text.strip(_AROUND)
    found = _NUMBER.fullmatch(bare) if 0 < len(bare) < 40 else None
    if not found:
        raise money.AmountError(f"{text[:40]!r} is not an amount")
    if _THOUSANDS.fullmatch(bare):
        return int(bare[:-4] + bare[-3:]) * money.UNIT
    whole, separator, part = found.groups()
    return money.from_number(f"0{whole.replace(separator, '') if separator else whole}.{part or 0}")


def currency(text: str) -> str:
    """The ISO code of the first currency symbol in the text, or an empty string."""
    return next((SYMBOLS[character] for character in text if character in SYMBOLS), "")
