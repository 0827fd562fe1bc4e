"""The compiled core: arrays in, arrays out. Whatever it returns, the referee still replays.

Each folder of C++ has a file in `bindings`, the only place that knows Python, and a stub in `_core`.
"""

from witness.native._core import STEP as STEP
from witness.native._core import Hunt as Hunt
from witness.native._core import Incidence as Incidence
from witness.native._core import dense as dense
from witness.native._core import heuristics as heuristics
from witness.native._core import ignore_leaks as ignore_leaks
from witness.native._core import lagrangian as lagrangian
from witness.native._core import minimal as minimal
from witness.native._core import panels as panels
from witness.native._core import programs as programs
from witness.native._core import proofs as proofs
from witness.native._core import regular as regular
from witness.native._core import shares as shares
from witness.native._core import sparse as sparse
from witness.native._core import sweep as sweep
from witness.native._core import symmetry as symmetry
from witness.native._core import theory as theory
