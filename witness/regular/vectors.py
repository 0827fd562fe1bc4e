"""A second way to a lower bound over all strings, which leaves the proof to an ordinary back end.

Against a few rivals, all that matters about a string is the vector of states that it leads to. These vectors
are finite in number, so they give a cover that speaks of all strings. Splitting only suggests the rivals.
"""

import numpy as np

from witness.model.cover import Cover
from witness.model.cover.bits import pack, unpack
from witness.model.cover.sets import Sets
from witness.model.stop import Stop
from witness.regular.machines import Automaton, Tables, tables_of
from witness.regular.pool import StringPool
from witness.regular.splitting import Cases, Splitting
from witness.solvers import tuning

MOST_VECTORS = 400_000  # all are held in memory; past this, the bound is proved for a smaller size


def few_rivals(pool: StringPool, rivals: Tables, size: int, stop: Stop) -> Tables:
    """A small set of rivals that no `size` examples refute. If examples refute them all, it is arbitrary."""
    fewest = None
    for attempt in range(tuning.ATTEMPTS_AT_FEWER_RIVALS):
        search = Splitting(pool, rivals, stop)
        search.witness_among(Cases(pool, size), stop.check)
        needed = search.needed_rivals()
        fewest = needed if fewest is None or len(needed) < len(fewest) else fewest
        rivals = needed[::-1].copy() if attempt % 2 else needed
    return rivals if fewest is None else fewest


def cover_over_all_strings(target: Automaton, rivals: Tables, stop: Stop) -> Cover | None:
    """A cover with a column for each set of rivals that one string refutes; `None` if it is too large.

    The rivals are these, and the target with any one label flipped.
    """
    own = tables_of([target] * (1 + target.states))
    own[1:, :, -1] ^= np.eye(target.states, dtype=np.uint8)
    tables = np.concatenate([own, rivals])
    moves, structure_of = np.unique(tables[:, :, :-1], axis=0, return_inverse=True)
    each, front = np.arange(len(moves)), np.zeros((1, len(moves)), np.uint8)
    met, refuted = {front.tobytes()}, []
    while len(front):
        if len(met) > MOST_VECTORS:
            return None
        stop.check()
        labels = tables[np.arange(len(tables)), front[:, structure_of.ravel()], -1]
        refuted.append(np.unique(pack(labels[:, 1:] != labels[:, :1]), axis=0))
        successors = np.ascontiguousarray(moves[each, front].swapaxes(1, 2)).reshape(-1, len(moves))
        new = set(successors.view(f"V{len(moves)}").ravel().tolist()) - met
        met |= new
        front = np.frombuffer(b"".join(new), np.uint8).reshape(-1, len(moves))
    columns = unpack(np.unique(np.concatenate(refuted), axis=0), len(tables) - 1)
    return Cover(len(columns), Sets(len(columns), pack(columns.T)))
