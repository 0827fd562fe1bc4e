// What to do at a node of a problem with soft sets.
//
// Where some open sets are small, prices may refute the node, and it branches within one small set. Elsewhere
// the relaxation says nothing, so the node looks only at its hard sets and its heaviest soft ones.
#include "dense/search.hpp"

namespace witness::dense {
namespace {

constexpr Index kGainsSampled = 256;    // soft sets, by which the branches are put in order
constexpr Index kLeastPicksPriced = 4;  // with fewer, trying them all is cheaper
constexpr Index kFewSurvivors = 512;    // but not if it takes more than so many sets to refute each choice
constexpr Word kScoreOfSlack = 64;      // that of a hard set of middling size
constexpr Word kFineness = 1024;        // by which the scores are scaled, so that light sets count too

}  // namespace

Search::Finding Search::examine_soft(Level& level) {
    const bool has_hard_sets = level.hard.sets.count > 0;
    const Index beyond = has_hard_sets ? 0 : sets_beyond_slack(level);
    if (beyond == kNone) return Finding::kSolved;
    if (depth_ == 0 && !level.is_revisited) root_bound_ = level.spent + (problem_.costs.empty() ? 1 : 0);
    if (level.picks == 0) return Finding::kRefuted;
    const Index least_picks = beyond > kFewSurvivors ? 2 : kLeastPicksPriced;
    if (level.has_small_sets && level.picks >= least_picks) {
        const Finding finding = examine_priced(level);
        work += std::exchange(priced_.work, 0);
        if (level.has_small_sets || finding == Finding::kRefuted) return finding;
    }
    return has_hard_sets ? examine_hard(level) : branch_on_soft_sets(level, beyond);
}

// How many of the heaviest open sets it takes to outweigh the slack, or kNone if all of them do not.
Index Search::sets_beyond_slack(Level& level) {
    const SetList& sets = level.soft.sets;
    Cost room = problem_.slack;
    Index row = 0;
    for (; room >= 0; room -= static_cast<Cost>(sets.numbers()[row++])) {
        if (row == sets.count) draw(Kind::kSoft, 2 * row + 1);
        if (row == sets.count) break;
    }
    work += row;
    return room < 0 ? row : kNone;
}

// A solution hits one of some sets that cannot all survive.
Search::Finding Search::branch_on_soft_sets(Level& level, Index count) {
    const SetList& sets = level.soft.sets;
    for (Index word = 0; word < sets.words; ++word) {
        Word any = 0;
        for (Index row = 0; row < count; ++row) any |= sets.at(row, word);
        level.todo[word] = any & level.allowed[word];
    }
    work += count * sets.words / 4;
    if (is_empty(level.todo)) return Finding::kRefuted;
    if (begin_weighed(level, count)) return Finding::kBranch;
    if (level.picks == 1) {
        for_members(level.todo, [&](Index column) {
            const Index three[] = {column, column, column};
            if (!is_solved_with(level, three)) erase(level.todo, column);
        });
    }
    for_members(level.todo, [&](Index column) { scores_[column] = 0; });
    add_soft_gains(level);
    queue_by_scores(level);
    return Finding::kBranch;
}

// Adds to the score of each column of `todo` the weight that it hits.
void Search::add_soft_gains(Level& level) {
    draw(Kind::kSoft, kGainsSampled);
    const Rows sets = level.soft.sets.first(kGainsSampled);
    if (sets.count == 0) return;
    Word* const gains = room_for(gains_, 64 * sets.words);
    kernels_.weigh(sets, level.soft.sets.numbers(), level.todo.data(), gains);
    const double unit = kFineness * kScoreOfSlack / (static_cast<double>(problem_.slack) + 1);
    for_members(level.todo, [&](Index column) {
        const double gain = std::min(1e15, unit * static_cast<double>(gains[column]));
        scores_[column] = kFineness * scores_[column] + static_cast<Word>(gain);
    });
    work += size_of(level.todo) * (5 + sets.count / 16);
}

}  // namespace witness::dense
