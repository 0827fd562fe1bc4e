"""The solver's tuning constants, each with its reason. They affect the speed, and never an answer.

Work is counted, not timed, so that a run can be repeated exactly. A unit of work is roughly a nanosecond. A
comment gives a constant's unit, if its name does not, and then its reason. Take a value as a judgement,
unless its comment says that it was measured.

The table does not hold limits that users meet, sizes that soundness rests on, the options of other solvers,
or small factors within a formula, such as a halving. These stand where they are used. The encodings and the
checkers may not import the solvers, so they keep their own constants. Those of the compiled methods stand at
the top of their C++ files.
"""

import math
from typing import NamedTuple

from witness.native import STEP

SECOND = 1_000_000_000  # of work


class Share(NamedTuple):
    """A method's part of the work, and the seconds that it leaves to others before its first turn."""

    part: float
    wait: float = 0


# Taking turns.
LEADER_BONUS = 4  # on the share of the method that last raised the lower bound, which is the likeliest to win
LEADER_PATIENCE = 3  # it keeps the bonus for so many times the turns that this gain took
SECONDS_PER_UNCOUNTED_STEP = 0.01  # work that counts nothing pauses by the clock, often enough to stop soon

# The batch of easy targets.
BATCH_WORK_EACH = 20_000_000  # a target that needs more repays presolve, threads and the other methods
BATCH_WORK_IN_ALL = 20_000_000  # a call cannot be stopped, so it must be short
CAUTIOUS_WORK_PER_SECOND = 200_000_000  # so that half of a time limit is left for the other methods
LEAST_REPLAYED_IN_BULK = 12  # witnesses; fewer do not repay setting up the bulk referee's arrays

# The shares of the methods of `auto`.
FULL = Share(1)  # for a method that is as likely to win as any
SEARCH_IF_DEEP = Share(0.3)  # with costs or demands and no Lagrangian search, CP-SAT is likelier to win
SEARCH_IF_IN_REACH = Share(0.4, 0.05)  # its nodes are far cheaper than the Lagrangian ones, but weaker
SEARCH_AS_OUTSIDER = Share(0.1, 0.1)  # a deep tree with costs, or a large graph, seldom yields to it
LAGRANGIAN_AS_OUTSIDER = Share(0.03, 0.2)  # the relaxation is weak where the dense search is strong
LOCAL_SEARCH = Share(0.3, 0.001)  # a better solution helps every other method
LOCAL_SEARCH_IF_NEEDLESS = Share(0.06, 0.001)  # the two searches find their own solutions
DECOMPOSITION = Share(2, 0.005)  # it succeeds soon or gives up
DECOMPOSITION_AS_OUTSIDER = Share(0.2, 0.02)  # a cover that suits the search is seldom narrow
TIGHT_PACKING = Share(4, 0.02)  # it asks one question, and then leaves
MAXSAT_IF_LOCAL = Share(2, 0.05)  # many small unsatisfiable cores add up to the optimum
MAXSAT = Share(0.2, 0.4)  # elsewhere it wins only now and then
MAXSAT_ON_SMALL_GRAPH = Share(0.03, 0.5)  # cliques bound these better than MaxSAT does
AS_LAST_RESORT = Share(0.03, 2)  # a general solver, where one of our searches is very likely to win
CPSAT_IF_FREE = Share(1, 0.2)  # it has its own thread, or the only LP; loading it outlasts most covers
CPSAT_WITH_PRICES = Share(0.7, 2)  # the Lagrangian search mostly finishes within these seconds
CPSAT_WITH_SOFT_SETS = Share(0.4, 2)  # in a deep tree, its cuts may close a gap that prices leave
CPSAT_IF_LOCAL = Share(0.2, 1)  # MaxSAT finds the same unsatisfiable cores faster
CPSAT = Share(0.7, 0.8)  # its cuts close some gaps that the Lagrangian bound leaves

# The shares within a named back end, and within the loop for sets that an oracle reveals.
HELPING_PART = 0.2  # of a local search, beside the method that proves
LESSER_SEARCH_PART = 0.1  # of whichever of the two searches suits the cover less
LESSER_LOOP_PART = 0.25  # of the search or the rounds, whichever suits the cover less

# What the structure of a cover is taken to be.
SHORT_SET = 8  # columns; such sets make small unsatisfiable cores and narrow decompositions
DENSE_PART = 5  # if sets hold one in so many columns, the LP's bound is at most this
FEW_COLUMNS, SMALL_SOLUTION = 48, 12  # with either, the dense search's tree is small enough to finish
MOST_CELLS_AS_BITS = 1 << 28  # sets × columns; up to here bits take little room, however sparse the sets
SMALL_GRAPH, DENSE_GRAPH = 300, 10  # vertices, and edges for each; cliques bound such graphs well
MOST_SEARCHED_COLUMNS, MOST_SEARCHED_DEPTH = 300, 30  # beyond both, the dense search never finishes
FEW_HITS = 2  # higher demands make the LP strong even on dense sets

# Scaling. CP-SAT's presolve has certified wrong optima from 30-bit weights on, and MaxSAT pays for every bit.
LARGEST_SLACK = {"auto": 2**24, "search": 2**61, "cpsat": 2**24, "maxsat": 2**16}
CUTS_BEFORE_SPLIT = 6  # so many failed candidates show that rounding has lost the light sets
MOST_ROUNDED_CANDIDATES = 8  # so many ties under rounded costs are left to MaxSAT, which does not round
COST_DENOMINATORS = (2**4, 2**10, 2**16, 2**22)  # tried in turn, so that simple ratios are found first
MOST_COST_BITS_COMPARED = 2**26  # of all costs together; looking for equivalent ones would overrun a stop
MOST_COST_LEVELS = 40  # of ties within ties; each level at least doubles the stand-ins, which have 40 bits
WEIGHT_BITS_GROWTH = 8  # when rounding lets a false solution through; few new encodings then reach any length

# The sweeps of whole classes.
SWEEP_PROBES = 5  # targets that are searched first, to learn what a sweep has to beat
LEAST_PAIRS_SWEPT = 10_000_000  # targets × rows; fewer are searched before a sweep has been set up
SEARCH_WORK_PER_WORD, SEARCH_WORK_PER_NODE = 0.3, 100  # measured: a pass over the packed rows, and a node
SWEEP_WORK_PER_ROW = 3  # measured, for each set of columns
LEAST_TARGETS_SWEPT_DENSELY = 200  # the probes then cost at most a few per cent, if the sweep is not used
MOST_COLUMNS_SWEPT_DENSELY = 512  # its tables grow with their square, and its work far faster
LEAST_ROWS_IN_PART = 12  # on average; with fewer, so many rows are alone that the search finds one at once
DENSE_SWEEP_GAINS = (2, 8)  # a search this much slower leaves room for tables that are less even than random
LEAST_SWEPT_WORK = 50_000  # for each target; a search that is as quick has nothing worth saving
MOST_PROBE_WORK = SECOND // 4  # a probe cannot be interrupted
SWEPT_RESULTS_PER_STEP = 1 << 14  # are made together, which costs less, and the stop is checked after them

# Presolve.
MOST_PRESOLVE_ROUNDS = 50  # the rules on bits take a pass each, and a long chain of them gains little
MOST_COMPARISONS = 1 << 25  # of two rows of bits, in one round; this keeps a round to a fraction of a second
LEAST_COMPARISONS_EACH = 16  # so that each row still meets the best few, however many rows there are
PASSES_SAVED_BY_DROPPING = 256  # a soft set; a search passes over it at least so often
FEW_MEMBERS = 4096  # up to here the sparse rules cost nothing, whatever the form of the sets
CELLS_PER_MEMBER_AS_BITS = 8  # sets that are denser than this are reduced faster as bits
PART_ALLOWANCES = (0.03 * SECOND, 0.6 * SECOND, math.inf)  # easy parts first, so a stopped run is close
PART_WORK_PER_MEMBER = 3000  # added to each allowance, since a method must first load its part

# First solutions and local search.
GREEDY_GRACE_STEPS = 50  # after the stop; enough to finish most solutions, and any answer beats none
MOST_SPARSE_MEMBERS = 20_000_000  # one pass of a local or Lagrangian search over more would overrun a stop
WORK_PER_LISTED_MEMBER = 10  # measured, for turning rows of bits into lists
PATIENT_WALK_STEPS = 50  # after so many fruitless steps, a step of the local search counts double
TINY_CELLS, POLISH_PER_CELL = 2000, 100  # a first walk pays only above this size, and for about this long

# The Lagrangian search.
LAGRANGIAN_BYTES = 1 << 28  # for the waiting nodes; a tree that needs more will not be finished
HOPEFUL_GAP = 4  # in columns; each further one multiplies the tree
MOST_SURCHARGE = 10  # on its work while the gap is hopeless, so that it still gets some turns

# The loop for sets that an oracle reveals.
WORK_OF_ASKING = STEP // 5  # an oracle's own work is not counted, and this is typical of it
FIRST_ROUND_ALLOWANCE, ROUND_GROWTH = 10 * STEP, 4  # a restart then wastes at most a third of the work
RIVALS_PER_QUESTION = 8  # several save rounds, but each makes the cover larger

# Shares and budgets.
GRACE_FOR_A_BUDGET = 0.5  # seconds after the stop, in which to finish a first answer; any answer beats none
MOST_BITS_FOR_A_BUDGET = 1 << 25  # of all weights; longer ones take more time than a second proof does
MOST_SOFT_WORDS_AFTER_A_STOP = 1 << 21  # presolve copies the soft sets often, which for more takes too long
WORDS_PER_SPARSE_WORD = 4  # with under one word in so many filled, listing members beats unpacking
WORK_OF_A_QUESTION = SECOND // 200  # for presolve and loading, which the methods do not count
LISTED_PAIRS = 1 << 22  # words; so many pairs are listed as soft sets in about a second
FEW_PAIRS_LEFT = 0.25  # for each row; below this the sum of the gains bounds little, and sets do better
COUNTING_BEFORE_LISTING = 0.2 * SECOND  # enough for the tables on which listing would be the slower part
MOST_EXCHANGES = 200  # of a column in a greedy panel; later ones seldom gain

# The pairs of a panel.
PAIRS_PER_ROUND = 64  # the hardest that a candidate misses; few pairs settle most tables
KNOWN_PAIRS_PER_EXTRA = 8  # a round takes one more for so many known, so that hard tables need few rounds
SAMPLE_PART_LEFT = 256  # the greedy panel draws again when one pair in so many is left; these say little
MOST_SPARE_TRIALS = 32  # columns that a greedy panel tries to drop; each trial may scan the whole table
GRACE_FOR_A_PANEL = 0.5  # seconds after the stop, in which to verify a panel; the manual states it

# The searches of a panel's table, beside the loop. A gap between the bounds is counted in columns.
SWAPS_WAIT = 0.05 * SECOND  # unless they serve the partition search; the loop settles easy tables before then
PARTITION = Share(3)  # where its filter is strong, it is many times faster than the loop
PARTITION_AS_OUTSIDER = Share(0.1, 0.3)  # redundancy and large groups weaken the filter
MOST_COLUMNS_PER_BIT = 2  # of the number of rows; the filter prunes little in the tree of a longer panel
HARD_PAIR_PART = 10  # if the hardest pairs differ in fewer than one in so many columns, they decide
SWAP_PATIENCE_PER_ROW = 50_000  # after so much fruitless work, a step of the swaps counts double
STALLED_WORK = 0.3 * SECOND  # the loop's bound rises more often than this on the tables that it settles
SWAP_PATIENCE_IF_STALLED = (
    SECOND  # is added once that bound has stalled; a rare panel takes about so long to find
)
GAIN_PER_GAP = 3  # each column of a stalled gap after the first multiplies the swaps' share and patience

# Symmetry. A *look* is the work of finding that a cover or a table has none.
SYMMETRY_PART = 8  # where the orbits are large, it nearly always wins
WORK_BEFORE_LOOK = 30  # in looks, so that one in vain adds about 3% at most
WORK_BEFORE_PANEL_LOOK = 4  # the first panel has already taken many looks, and the swaps count too little
MOST_SYMMETRIC_CELLS = 1 << 25  # of a cover or a table; a look takes up to 20 bytes for each
WORK_PER_LOOK, WORK_PER_EDGE = 150_000, 15  # measured: for the steps in Python, and for each member of a set
LOOK_WORK_PER_COLUMN = 4000  # measured, for sorting the columns of a table into kinds
LOOK_PATIENCE, TABLE_PATIENCE = 8, 60  # in looks; a cover is tried again with more, and a table is not
ENOUGH_LOOKING = 0.5 * SECOND  # after this, a part of the group will do
LEAST_MEAN_ORBIT = 2  # columns; with smaller orbits the cases are hardly easier than the whole
LEAST_MEAN_TARGET_ORBIT = 1.25  # targets; smaller orbits save too little to repay their bookkeeping
WORK_PER_CASE, WORK_PER_PAIR_WORD = 500_000, 40  # measured, for reducing a case and for listing a pair's set
PROBE_WORK, PROBE_PER_CELL = 1_000_000, 10  # a case that yields to so little is not worth splitting
SMALL_SET_POWER = 3  # a set counts for its columns by its size to the power of minus this
PASS_GROWTH = 3  # a pass that is not so many times longer than the last doubles the step of the cutoff
WIN_DECAY = 0.9  # so that the last ten or so cases decide which search is favoured
MOST_PROBES, TARGETS_PER_PROBE = 8, 64  # targets that are tried before a look, and a small part of them all
RESISTING_NODES = 1_000_000  # of one target; it then brings on a look, though those tried were easy
FIRST_SAMPLED_ROWS, SAMPLE_GROWTH = 500, 4  # of a tall table; so many seldom have symmetries that it lacks
MOST_PAIRED_POINTS, MOST_PAIRED_LABELS = 512, 8  # in all and for each column; their pairs then cost a look
RARE_PAIRS_PER_POINT = 8  # enough for the edges of a cube with that many points
QUICK_RESULT_SECONDS, MOST_WAITING_RESULTS = 0.005, 256  # quick ones are mapped together, which costs less
MAPPED_RESULTS_PER_STEP = 1 << 12  # enough to replay in bulk, and few enough that the first arrive soon

# Listing.
LISTED_DEPTH = 12  # with at most so many columns left, one tree is quicker than a solve for each part
MOST_LISTED_CELLS = 1 << 28  # sets × columns, which that tree holds as bits
MOST_PER_BATCH, MOST_CELLS_PER_BATCH = 30_000, 1 << 24  # large batches replay faster, but take memory
MOST_STEPS_PER_BATCH = 32  # so that answers arrive several times a second
ROWS_SAMPLED_FOR_ORDER = 2000  # enough to rank the columns by how finely they split a table
GRACE_FOR_A_LIST = 0.5  # seconds after the stop, in which to replay the answers that were already found
SECONDS_FOR_A_MINIMUM = 1.0  # or as long as the listing took; it is an extra beside a list of minimal answers

# The SAT solver. Its work is estimated from its counters, by these measured rates.
CONFLICTS_PER_CALL = 1000  # CaDiCaL cannot be interrupted, and so many take some milliseconds
WORK_PER_CALL, WORK_PER_ASSUMPTION = 20_000, 100
WORK_PER_CONFLICT, WORK_PER_PROPAGATION = 25_000, 100
WORK_PER_CLAUSE, WORK_PER_LITERAL = 700, 100

# MaxSAT.
MAXSAT_FIRST_SETS, MAXSAT_SETS_ADDED = 100, 10  # few sets decide a dense cover, and calls are incremental
BRIEF_CONFLICTS = 60  # for a question whose answer would only help
WORK_PER_MODEL_COLUMN, WORK_PER_CORE_MEMBER = 100, 300  # measured, for the steps that run in Python
WORK_PER_CLIQUE_PAIR = 1000  # measured, for listing a clique's pairs in Python
CROWD = 12  # inputs of a counter; a set with more says little about which are neighbours
MOST_COUNTERS_PER_JOIN = 8  # a round that joins fewer neighbours is a whole pass for little
LONGEST_PRICED = 40  # "at most one" is written pair by pair, so longer sets take too many clauses
PACKING_WORK_PER_MEMBER, MOST_PACKING_WORK = 8000, 30 * STEP  # a longer walk seldom finds a larger packing

# CP-SAT. Its *effort* is in its own deterministic seconds.
WORK_PER_EFFORT = 2.5 * SECOND  # measured; those seconds are long
FIRST_EFFORT = 0.1  # for the first turn, and for unsatisfiable cores, which prove at once or not at all
EFFORT_GROWTH = 3  # from turn to turn; all the earlier turns then cost under half of the last
CPSAT_FIRST_SETS, CPSAT_SETS_ADDED, CPSAT_GROWTH = 400, 50, 0.5  # each call starts afresh, so make few
CPSAT_BYTES_TO_LOAD = 160 << 20  # of address space; its libraries take 110 MB
CPSAT_BYTES_PER_THREAD = 32 << 20  # of address space, for a stack and a first small model
EFFORT_PER_MEMBER = 1e-6  # for writing and loading a model, which it does not count
CPSAT_SECONDS_TO_HALT = 0.3  # it is then left behind, since it ignores a stop while it loads a large model

# Certificates. A linear program (LP) takes as long as many plain cases. Its *trial* comes after the first
# number of cases, and it is kept if its bound reaches the second number, as a part of the remaining budget.
LP_TRIAL_IF_SHALLOW = (3000, 0.8)  # a short proof is finished sooner without it
LP_TRIAL_IF_DEEP, DEEP_PROOF_COLUMNS = (50, 0.5), 8  # with room for so many, plain cases multiply fastest
WIDEST_LP_GAP = 20  # columns; a wider gap would take too many LPs to close
LAGRANGIAN_SHORTFALL = 1.005  # its bound is a quick stand-in for the LP's, and may be lower by this factor
LP_SETS_ADDED = 40  # in each round; few sets decide the bound, and each makes every later solve slower
LP_SOFT_GROWTH = 0.5  # of its size, in further soft sets; light ones count only in numbers
MOST_LP_SETS = 5000  # no soft set joins an LP of this size, which already takes seconds
PROOF_FIRST_SETS, PROOF_SETS_ADDED = 20_000, 2000  # a missing set restarts the proof, so take many at once

# The forecast of a proof's size. A proof is given up when it is expected to pass its limit by a factor, the
# first number. The second is the most doublings of its size that are expected of one decision.
FORECAST = (1000, 1)  # cautious, since cases differ widely and a proof that is given up is lost
FORECAST_IF_SYMMETRIC = (10, 4)  # symmetric cases are alike, and so easier to predict
PART_BEFORE_FORECAST = 100  # a proof below one part in so many of its limit has cost too little to give up
FORECAST_LOOKBACK = 16  # growth is taken since the proof was so many times shorter, to span several decisions

# The measures of a class.
MEASURE_TURN_SECONDS = 0.05  # short, so that a slow measure does not hold up a quick one
SMALL_CLASS_CELLS = 1500  # up to this size, threads and the general solver cost more than they save
CACHED_RIVAL_BITS = 1 << 32  # for each cache of sets of concepts, whose sets then take about 512 MB at most
REMEMBERED_BYTES = 200_000_000  # for each cache of a search over trees, which would else grow without end
BYTES_PER_ENTRY = 200  # an estimate for Python's objects in such a cache, apart from the set itself
TD_TARGETS_PER_THREAD = 16  # enough to share a batch, and few, since one hard target may settle TD
TD_FIRST_SECONDS, TD_SECONDS_GROWTH = 0.25, 4  # of a solve; restarts waste at most a third of the last turn
MOST_BLOCKERS = 48  # rivals that are met one by one, at a search each; a target then faces them all at once
PAIRS_WORTH_THREADS = 20_000  # of a target and a rival; with fewer, starting threads is the larger cost
SECONDS_BEFORE_A_THREAD = 0.01  # most small searches end by then, and a longer one needs a thread to pause
SECONDS_BEFORE_HELP = 0.2  # a depth that is decided by then has no need of the lower bound from TD
CLASH_LITERALS_PER_ROUND = 1_000_000  # a small class gets all its pairs at once, and a large one the nearest
CLASH_WORK_PER_LITERAL, CLASH_WORK_PER_ROW = 200, 50_000  # estimates, for writing the formula in Python

# Finding a class.
ASKS_FOR_LEAST_SIZE = (False, False, False, True)  # in a cycle; the greatest open size is the easier to fill
PLACES_COMPARED = 128  # of a class and its image; each takes clauses, and the later ones seldom decide
WORK_PER_GATE_CLAUSE = 3000  # an estimate, for making a clause in Python, apart from adding it

# Regular languages. Splitting domains has the part 1.
STRING_SWAPS_PART = 4  # for targets too large to list their rivals, where only the upper bound moves much
STRING_SEARCH_PART = 1 / 3  # of the dense search over listed strings, which splitting mostly beats
MOST_STATES_FOR_DENSE_SEARCH = 6  # larger targets need so many examples that its tree is out of reach
RIVAL_CELLS_IN_RESERVE = 25_000_000  # rivals × strings that the dense search starts with; a few megabytes
CANDIDATES_PER_RIVAL = 4  # close rivals that are drawn for each one kept, as many are dominated
MOST_SPLITTING_THREADS = 16  # a size has few cases, and further threads would only repeat them
MOST_MOVES_ON_ONE_THREAD = 6  # states × letters; so small a target is settled too soon to repay threads
FIRST_RIVALS, FIRST_RIVALS_IF_ENDLESS = 500, 64  # for splitting; over all strings each one costs far more
FIRST_CASE_BUDGET, CASE_BUDGET_GROWTH = 200_000, 1.5  # over all strings, where restarts end unlucky starts
ATTEMPTS_AT_FEWER_RIVALS = 8  # each repeats a refutation, but each rival saved may divide the vectors
EFFORT_ON_LONGER_STRINGS = SECOND // 5  # modest, since it only adds a remark to a witness that is known

# Finding the rivals of a language.
MOST_LABELLED_STATES = 8  # each further state doubles the labellings that are tried on every structure
NEIGHBOURHOOD_WORK = SECOND // 10  # for mutating a larger target; close rivals are only a start
MOST_FITTING_RIVALS = 128  # that fit some examples; enough to choose those that few strings refute
MOST_FITTING_GUESSES = 1_000_000  # if so many find no rival, the referee decides whether one is left

# The local searches for a language. A *head start* is the work that they need to come near the optimum.
HEAD_START_GROWTH = 8  # for each move of the target after the first, as the structures multiply
LEAST_HEAD_START, MOST_HEAD_START_MOVES = STEP // 4, 10  # so that the proof waits a fraction of a second
HEAD_STARTS_OF_PATIENCE = 8  # a gain is then unlikely, so the search counts double or hands over to the proof
HEAD_START_PER_RIVAL = 2000  # in reserve, so that an easy target does not wait for rivals that it never needs
COLLISION_STEP = STEP // 8  # less than the least head start, so that a small target is not held up
WINDOW_STRINGS = 2047  # over all strings, a step scores so many; with two letters, all of up to ten
LETTERS_AROUND_WINDOW = 48  # so that examples can outgrow the window, but not grow without end
STRIDES_END, STRIDE_PART = 2, 4  # a stride drops a quarter of what exceeds twice the bound, to save proofs
SWAPS_PER_STRIDE = 100  # so many without a witness suggest that the stride is too long, and halve it
WORK_PER_STRING_SWAP = 100_000  # an estimate, since the swaps count nothing
WORK_PER_FITTING, EXAMPLES_PER_FITTING = 3_000_000, 16  # an estimate, for fitting rivals to so many examples

# Identification keys.
KEY_GROWTH = 1.8  # n concepts are taken to need n to this power steps; public tables did best from 1.3 to 2
KEY_GREEDY_CHOICES = 4  # the questions that a greedy choice looks at closely; more gain little
KEY_SECONDS_PER_STEP, KEY_SECONDS_PER_STEP_AND_ROW = 5e-5, 3e-9  # measured, for writing and checking a key
KEY_RETRIES = 100  # second choices in one greedy build that runs too deep; more gained nothing
KEY_PROVING_PART = 0.15  # the exact search, beside the local one; it finishes on small tables or never
KEY_EFFORT = 3 * SECOND  # for the fewest steps without a time limit; later gains are a few per cent
KEY_EFFORT_WITHIN_DEPTH = 2 * SECOND  # less, as the depth was asked for; most of the gain comes at once
KEY_BRIEF_PROOF = 5 * STEP  # for the exact search within a depth, which is enough for small tables
KEY_WORK_PER_MOVE, KEY_WORK_PER_VISIT = 4000, 800  # measured, for a question tried and a step counted
KEY_WORK_PER_RANKING, KEY_WORK_PER_WORD = 60_000, 15  # measured, for ranking all the questions for a set
KEY_TIME_BEFORE_HASTE = 0.25  # of the limit; with no key by then, a rough one is made while there is time
KEY_SECONDS_BEFORE_SHORTENING = 1.0  # without a shallower key; a stalled search may well be stopped
KEY_TIME_BEFORE_SHORTENING = 0.25  # of the limit, if that is sooner, so that time is left to shorten
GRACE_FOR_A_KEY = 0.5  # seconds after the stop, since any key beats none; the manual states it
GRACE_FOR_SHORTENING = 0.3  # seconds after the stop; a key that was never shortened may be twice as long
