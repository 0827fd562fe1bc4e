// The Lagrangian bound for a node with soft sets.
//
// Give each open set a price: a soft set at most its weight, and a hard set any. A column's *worth* is the
// sum of the prices of its sets. In a solution the survivors' prices add up to at most the slack, and each
// other set's price is in the worth of a chosen column, once for each hit that it needs. So for any rate ≥ 0,
//
//     Σ price · need − slack  ≤  the worth of the chosen columns  ≤  rate · room + Σ max(0, worth − rate ·
//     cost),
//
// where the room is what is left of the budget. The *shortfall* is the left side less the right. If it is
// positive, there is no solution. Subgradient steps in floats look for such prices, but each shortfall is
// worked out in integers, from prices and costs that are rounded down. The argument holds for those too.
#pragma once

#include "dense/priced_sets.hpp"

namespace witness::dense {

class Relaxation {
  public:
    static constexpr Index kMostColumns = 1 << 21;  // the margins of more could overflow

    explicit Relaxation(PricedSets& priced) : priced_(priced) {}

    // Must follow each choice of the priced sets.
    void load(const Problem& problem, const Bits& allowed, Cost room);
    // Improves the prices for at most so many steps, and leaves the best ones evaluated.
    void climb(Index steps, bool gives_up);

    [[nodiscard]] bool refutes() const { return shortfall_ > 0; }
    // Taking a column whose margin is negative, or leaving out one whose margin is positive, adds that much
    // to the shortfall.
    [[nodiscard]] bool bars(Index column) const { return shortfall_ - margin(column) > 0; }
    [[nodiscard]] Index forced_column() const;
    // No solution costs less than this. It is at most `most` + 1.
    Cost least_room(Cost most);

    // How often the steps have lately picked a column, which estimates its value in the linear relaxation.
    [[nodiscard]] float share(Index column) const { return shares_[column] / total_share_; }
    [[nodiscard]] float worth(Index column) const { return static_cast<float>(worths_[column]); }
    [[nodiscard]] Index columns_picked() const { return picked_count_; }

  private:
    [[nodiscard]] Cost margin(Index column) const {
        return (Cost{worths_[column]} << kRateBits) - rate_ * costs_[column];
    }
    void evaluate();
    void pick_columns();
    void note_shares();
    void move(float rise);

    static constexpr int kRateBits = 10;  // the rate and the shortfall have so many more than the worths

    PricedSets& priced_;
    const Kernels& kernels_ = kernels();
    std::vector<Word> ranks_;                // a worth for the cost, and then a column
    std::vector<std::int32_t> costs_;        // for each column, in the unit of `room_`
    std::vector<float> cheapness_, shares_;  // for each column
    Aligned<std::uint32_t> worths_, whole_prices_;
    std::vector<float> directions_, best_;  // for each set
    Aligned<Word> hits_;
    Bits picked_;
    Cost room_ = 0, owed_ = 0, rate_ = 0, shortfall_ = 0;  // what is owed is the left side
    int cost_shift_ = 0;
    float unit_ = 1;                          // of the shortfall, as a weight
    Index picked_count_ = 0, split_ = kNone;  // the column of which only a part is picked
    float split_share_ = 0, total_share_ = 1;
    bool has_demands_ = false;
};

}  // namespace witness::dense
