"""The shape of function that `odds` and `simulate` run."""

import inspect

from neotroops.common.checks import refusal
from neotroops.common.errors import InvalidValueError


def check_rule(fn: object) -> None:
    """Refuse what cannot be called as `fn(dice=...)`."""
    if not callable(fn):
        raise refusal("fn", "a function of `dice`", fn) from None
    try:
        inspect.signature(fn).bind(dice=None)
    except TypeError as error:
        raise InvalidValueError(
            f"the function is called as fn(dice=...), so name its argument `dice`: {error}"
        ) from None
    except ValueError:
        pass  # Some built-ins have no signature to check.
