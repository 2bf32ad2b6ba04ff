"""Sizes that no complete suite can be under."""

from collections.abc import Sequence

import numpy as np

from cpeditor.tuples.ledger import Ledger


def lower_bound(ledger: Ledger, kept: Sequence[Sequence[int]]) -> int:
    """For suites that start with the kept rows. Only infeasible tuples may be closed yet."""
    return max(1, int(ledger.feasible_counts.max(initial=0)), _after_kept(ledger, kept))


def _after_kept(ledger: Ledger, kept: Sequence[Sequence[int]]) -> int:
    """Each tuple of a set that the kept rows miss needs a new row, or one with a free cell."""
    if not kept:
        return 0
    coded = ledger.coded
    ledger.mark_covered(coded.encode(kept), coded.task)
    free = np.array(kept).reshape(len(kept), coded.columns) < 0
    free_by_column = np.append(free.sum(axis=0), 0).astype(np.int32)
    adaptable = np.minimum(free_by_column[ledger.layout.members].sum(axis=1), free.any(1).sum())
    added = int((ledger.marks.open_counts - adaptable).max(initial=0))
    ledger.reopen()
    return len(kept) + added
