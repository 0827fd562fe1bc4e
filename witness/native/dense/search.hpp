// Depth-first branch and bound: which solutions are within a budget?
//
// A node branches on the columns of a small open set, since one of them must be chosen, and bars each from
// its later siblings, so that no solution is met twice (as in Murakami and Uno's MMCS).
//
// Invariant: every solution within the budget that has not been met extends the path to some level by a
// column in its `todo`, and then only by columns in its `allowed`.
//
// Any of the open sets give a valid refutation, so a level holds only as many as it has asked for, and draws
// more from the level above on demand. That also lets a set that is added to the problem reach every level.
#pragma once

#include <optional>

#include "dense/last_picks.hpp"
#include "dense/relaxation.hpp"

namespace witness::dense {

enum class Outcome : std::uint8_t { kFound, kExhausted, kPaused, kOutOfRoom };

// The solutions that hold the taken columns, and otherwise only allowed ones.
struct Part {
    Bits taken, allowed;
};

class Search {
  public:
    // The problem must outlive the search. Several searches may read one.
    explicit Search(const Problem& problem);
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;

    void restart(const Part& part, Cost budget);
    // The same, if neither the part nor the problem has changed. It keeps the sets that the root has drawn.
    void start_again(const Part& part, Cost budget);

    // Goes on until it finds a solution, none is left, or `work` reaches the limit. After a solution it goes
    // on with the others, and so meets all from which no column can be dropped.
    Outcome explore(Work limit);

    // After a solution: looks at it again, because sets that it misses have been added to the problem.
    void reconsider() { fresh_ = true; }
    // After a solution: also meet those that hold it.
    void extend();
    // Gives away the largest branch that is not begun, unless only small ones are left.
    std::optional<Part> split_off();

    void lower_budget(Cost budget) { budget_ = std::min(budget_, budget); }
    [[nodiscard]] Cost budget() const { return budget_; }
    // The columns on the path, the taken ones included, and their cost.
    [[nodiscard]] Bits chosen() const { return chosen_at(depth_); }
    [[nodiscard]] Cost cost() const { return levels_[depth_].spent; }
    // A bound on all the part's solutions that was known before any branching.
    [[nodiscard]] Cost root_bound() const { return root_bound_; }

    Work work = 0;
    std::int64_t nodes = 0;

  private:
    // Some of a level's open sets, and how far it has read those of the level above.
    struct Open {
        SetList sets;
        Index read = 0;
        bool complete = false;  // since the problem last grew
    };

    struct Level {
        Level(Index words, bool with_demands)
            : hard{SetList(words, with_demands)}, soft{SetList(words, true)}, allowed(words), todo(words) {}

        Open hard, soft;
        Bits allowed, todo;
        std::vector<Index> queue;  // the next columns of `todo`, the most promising last
        Index column = kNone;      // which led here
        Cost spent = 0;
        Index picks = 0;          // the most columns that the budget still pays for
        double missed = 0;        // the share of the small sets that a column misses, as last estimated
        Index endgame = 0;        // the picks that are tried without their nodes, while `todo` has columns
        bool is_weighed = false;  // whether that endgame looks at the soft sets too
        bool has_small_sets = false;  // so that prices may refute it, or the nodes below it
        bool is_unfinished = false;   // whether it is examined again once a branch is done
        bool is_revisited = false;
        SavedPrices prices;
    };

    enum class Finding : std::uint8_t { kSolved, kRefuted, kBranch };

    // search.cpp: the path
    [[nodiscard]] Bits chosen_at(Index depth) const;
    Level& enter(Index depth);
    void descend(Index column);
    void draw(Kind kind, Index wanted);
    Index next_column(Level& level);

    // branching.cpp: what to do at a node
    Finding examine(Level& level);
    Finding examine_hard(Level& level);
    void queue_by_hits(Level& level, const Rows& sets);
    void queue_by_scores(Level& level);

    // endgame.cpp
    void begin_three_picks(Level& level, const Rows& sets);
    Index next_of_three(Level& level);
    Index next_of_two(Level& level);
    bool begin_weighed(Level& level, Index survivors = 0);
    void tabulate(Level& level);
    Index next_weighed(Level& level);
    bool is_solved_with(Level& level, const Index* three);

    // bounds.cpp: each bound also bars the columns that it prices out
    Index affordable_picks(Level& level);
    Cost packing_bound(Level& level, const Rows& sets, Index smallest);
    Cost sharing_bound(Level& level, Index count);

    // soft.cpp
    Finding examine_soft(Level& level);
    Index sets_beyond_slack(Level& level);
    Finding branch_on_soft_sets(Level& level, Index count);
    void add_soft_gains(Level& level);

    // priced.cpp
    Finding examine_priced(Level& level);
    Finding branch_by_prices(Level& level);

    const Problem& problem_;
    const Kernels& kernels_ = kernels();
    std::vector<Level> levels_;
    Bits taken_;
    Index depth_ = 0, sets_known_ = 0, words_held_ = 0;
    Cost budget_ = 0, root_bound_ = 0;
    bool fresh_ = false;

    Block block_{};  // the picks fall along a path, so one level at most has three
    Aligned<std::uint32_t> block_halves_;
    LastPicks last_picks_[2];  // for two picks, and for three
    PricedSets priced_;
    Relaxation relaxation_{priced_};
    Sorter sorter_;
    Aligned<Word> sizes_, weights_, scores_, gains_;
    std::vector<Index> shortfalls_;
    Bits mask_;
};

}  // namespace witness::dense
