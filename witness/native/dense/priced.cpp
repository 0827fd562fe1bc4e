// Nodes with soft sets, some of which are small. Prices may refute such a node, or settle some of its
// columns. Otherwise it takes one column, and is afterwards examined again without it.
#include "dense/search.hpp"

namespace witness::dense {
namespace {

constexpr double kSmallPart = 4;  // a set is small if it has less than one in so many of the allowed columns
constexpr Index kStepsAtRoot = 300, kStepsAtNode = 100;
constexpr Index kMostCellsClimbed = 4'000'000;  // steps × sets × words, which keeps a node to milliseconds
constexpr Index kManyPicks = 10;                // if the relaxation picks more, its solution is nearly whole

// A deep tree is finished only if the bound is nearly exact, and for that every set must be priced that
// bind. In a low one, cheap steps matter more.
Index sets_wanted(Index picks, Index columns, bool is_root) {
    constexpr Index kDeep = 16, kPerColumn = 6, kLeast = 128, kLeastAtRoot = 1024;
    return std::max(is_root ? kLeastAtRoot : kLeast, picks > kDeep ? kPerColumn * columns : 0);
}

}  // namespace

// Without small sets it only clears the level's mark, and leaves the branching to its caller.
Search::Finding Search::examine_priced(Level& level) {
    draw(Kind::kHard, problem_.hard.count);
    draw(Kind::kSoft, problem_.soft.count);
    if (!priced_.survey(level.hard.sets, level.soft.sets, level.allowed)) return Finding::kRefuted;
    const Cost room = budget_ - level.spent;
    const auto columns = static_cast<double>(size_of(level.allowed));
    double total_cost = 1e-9;
    for_members(level.allowed,
                [&](Index column) { total_cost += static_cast<double>(problem_.cost(column)); });
    const bool may_refute = !priced_.is_solved_by(static_cast<double>(room) / total_cost);
    level.has_small_sets = may_refute || !priced_.is_solved_by(kSmallPart / columns);
    if (!level.has_small_sets) return Finding::kBranch;

    const bool is_root = depth_ == 0 && !level.is_revisited;
    priced_.choose(level.hard.sets, level.soft.sets, level.allowed,
                   sets_wanted(level.picks, problem_.columns, is_root));
    priced_.recall(levels_[level.is_revisited || is_root ? depth_ : depth_ - 1].prices);
    relaxation_.load(problem_, level.allowed, room);
    const Index affordable = kMostCellsClimbed / (1 + priced_.sets.count * priced_.sets.words);
    relaxation_.climb(may_refute ? std::min(is_root ? kStepsAtRoot : kStepsAtNode, affordable) : 0, !is_root);
    priced_.save(level.prices);
    if (is_root) {  // with costs, the columns that cost more than the room have been barred
        const Cost least = relaxation_.least_room(problem_.costs.empty() ? problem_.columns : room);
        root_bound_ = std::max(root_bound_, level.spent + least);
    }
    if (relaxation_.refutes()) return Finding::kRefuted;
    for_members(level.allowed, [&](Index column) {
        if (relaxation_.bars(column)) erase(level.allowed, column);
    });
    if (const Index forced = relaxation_.forced_column(); forced != kNone) {
        level.queue.push_back(forced);
        return Finding::kBranch;
    }
    return branch_by_prices(level);
}

// With many picks, it branches on a column of which the relaxation is unsure. With few the relaxation is
// unsure of all, and it branches within a set that is small and heavy.
Search::Finding Search::branch_by_prices(Level& level) {
    const SetList& sets = priced_.sets;
    Word* const sizes = room_for(sizes_, sets.count);
    kernels_.measure(sets, level.allowed.data(), sizes);
    Index best = kNone;
    for (Index row = 0; row < sets.count; ++row) {
        if (sizes[row] == 0 && priced_.caps[row] == kNoCap) return Finding::kRefuted;
        if (sizes[row] > 0 && (best == kNone || priced_.merits[row] > priced_.merits[best])) best = row;
    }
    const bool is_deep = relaxation_.columns_picked() > kManyPicks;
    for (Index word = 0; word < sets.words; ++word)
        level.todo[word] = level.allowed[word] & (is_deep || best == kNone ? ~Word{0} : sets.at(best, word));
    for_members(level.todo, [&](Index column) {
        const float share = relaxation_.share(column);
        const float promise = is_deep ? share * share * (1.01F - share) + 1e-6F : share + 0.01F;
        scores_[column] = static_cast<Word>(1e6F * promise * relaxation_.worth(column));
        level.queue.push_back(column);
    });
    std::ranges::sort(level.queue, {}, [&](Index column) { return std::pair(scores_[column], -column); });
    work += 2 * sets.count + 20 * std::ssize(level.queue);
    level.is_unfinished = !level.queue.empty();
    return level.queue.empty() ? Finding::kRefuted : Finding::kBranch;
}

}  // namespace witness::dense
