"""Leaving attributes out of a context."""

from collections.abc import Sequence

import numpy as np

from ontostore.model.context import Context
from ontostore.read.naming import Finder


def without_attributes(context: Context, names: Sequence[str]) -> Context:
    if not names:
        return context
    find = Finder(context.attributes)
    ignored = {find[name] for name in names}
    kept = [index for index, name in enumerate(context.attributes) if name not in ignored]
    rows = context.columns.take(np.array(kept, np.int64)).transposed(len(context.objects))
    return Context(context.objects, [context.attributes[index] for index in kept], rows, context.numbered)
