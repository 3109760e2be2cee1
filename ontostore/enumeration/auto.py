"""The default algorithm: plain Python while that is quick, and compiled code from then on."""

from contextlib import suppress
from math import inf

from ontostore.enumeration.dual import dual_order, is_wide
from ontostore.enumeration.fast import fast_order
from ontostore.enumeration.fast.root import lay_out
from ontostore.enumeration.plain import NotSmall, plain_order
from ontostore.kernels import is_loaded
from ontostore.kernels.thread_pool import KernelPool
from ontostore.model.context import Context
from ontostore.model.order import Order


def uses_machine_code() -> bool:
    """Whether some context in this process was large enough for compiled code, so that numba is paid for."""
    return is_loaded(lay_out)


def auto_order(context: Context, support: int, limit: int, pool: KernelPool) -> Order | None:
    """The top and the concepts of that support, with their covers, or None if they are past the limit."""
    if not len(context.objects):
        return plain_order(context, support, limit, inf)
    if not uses_machine_code():
        with suppress(NotSmall):
            return plain_order(context, support, limit)
    if is_wide(context, support):
        order = dual_order(context, support, limit, pool)
        if order or support <= 1:
            return order
    return fast_order(context, support, limit, pool)
