// The sets of a node that get prices: the smallest open ones, since a large set is hit whatever the
// relaxation picks. Leaving sets out can only weaken the bound.
#pragma once

#include "dense/problem.hpp"

namespace witness::dense {

// The prices of a node's sets, from which the nodes below it start. A set is known by a hash.
using SavedPrices = std::vector<std::pair<std::uint32_t, float>>;

inline constexpr Index kFloats = 8;  // the arrays of PricedSets are padded with zeros to a multiple of this
inline constexpr float kNoCap = 1e25F;  // on the price of a set that cannot survive

class PricedSets {
  public:
    explicit PricedSets(const Problem& problem) : sets(problem.hard.words, false), problem_(problem) {}

    // Counts all the open sets by their allowed columns. False if those that have too few refute the node.
    bool survey(const SetList& hard, const SetList& soft, const Bits& allowed);
    // Whether the relaxation is solved by taking the same share of each allowed column.
    [[nodiscard]] bool is_solved_by(double share) const;
    // Takes about so many of the sets that were surveyed, or more if they are light.
    void choose(const SetList& hard, const SetList& soft, const Bits& allowed, Index wanted);

    void recall(const SavedPrices& saved);
    void save(SavedPrices& saved) const;

    SetList sets;                            // within the allowed columns
    std::vector<float> needs, caps, prices;  // for each set
    std::vector<float> merits;               // of branching within it
    Cost slack = 0;                          // less the sets that nothing can hit
    Work work = 0;

  private:
    const Problem& problem_;
    const Kernels& kernels_ = kernels();
    std::vector<Cost> counts_, weights_;  // of the open sets of each size
    Index smallest_ = 0;                  // the fewest columns that a hard set has for each hit that it needs
    Aligned<Word> hard_sizes_, soft_sizes_, small_;
    std::vector<std::uint32_t> slots_;
    std::vector<float> recalled_;
};

}  // namespace witness::dense
