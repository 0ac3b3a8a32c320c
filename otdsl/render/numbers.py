"""Numbers as tableaux and results show them."""

from functools import lru_cache


@lru_cache(1024)
def figure(value: float, places: int = 3) -> str:
    """Return a number with a true minus sign and no trailing zeros. One that is not 0 is never written as 0."""
    if not value:
        return "0"
    text = f"{value:,.{places}f}"
    if places:
        text = text.rstrip("0").rstrip(".")
    if text in ("0", "-0"):
        text = f"{value:.1g}"
    return text.replace("-", "−")


@lru_cache(16)
def places_for(values: tuple[float, ...]) -> int:
    """Return how many decimals to show: those of values that someone typed, or else enough to tell values apart."""
    if all(round(value, 4) == value for value in values):
        return 4
    return next((places for places in (2, 3) if len({round(v, places) for v in values}) == len(set(values))), 4)


def chance(p: float, exact: bool = True) -> str:
    """Return a probability, rounded neither to 0 nor to 1. Only an exact one can be either."""
    if exact and (p <= 0 or p >= 1 - 1e-12):
        return "0" if p <= 0 else "1"
    if p < 0.0005:
        return "<0.001"
    if p >= 0.9995:
        return ">0.999"
    return f"{p:.3f}"


def percent(share: float, places: int = 0) -> str:
    """Return a share, rounded neither to 0% nor to 100%."""
    least = 10.0**-places
    if 0 < share * 100 < least / 2:
        return f"<{least:.{places}f}%"
    if 1e-9 < 100 - share * 100 <= least / 2:
        return f">{100 - least:.{places}f}%"
    return f"{share * 100:.{places}f}".removesuffix(".0") + "%"


def fixed_point(value: float, places: int) -> str:
    return f"{value:z,.{places}f}".replace("-", "−")
