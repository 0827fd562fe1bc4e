// The Lagrangian bound. Give each set a multiplier y ≥ 0, and call a column's cost less the multipliers of
// its sets its reduced cost. A solution hits each set as often as it needs, so it costs at least
//
//     Σ y · need + the reduced costs of its columns  ≥  Σ y · need + all the negative reduced costs.
//
// Taking a column of positive reduced cost, or barring one of negative, adds that much to the right side.
// This holds for any multipliers. So floats may look for good ones, and the bound is then worked out in
// integers.
#pragma once

#include "lagrangian/ascent.hpp"

namespace witness::lagrangian {

class ExactBound {
  public:
    // Evaluates the ascent's multipliers, for the solutions of each side that cost at most `room` more.
    void evaluate(const Node& node, const ActivePart& active, const Ascent& ascent, Branching branching,
                  Cost room);

    [[nodiscard]] bool refutes(int side) const { return slack_[side] < 0; }
    // What every one of those solutions does with a column, other than the one that is branched on.
    [[nodiscard]] Fate fate(std::size_t column, int side) const {
        const bool is_barred = reduced_[column][side] > slack_[side],
                   is_taken = -reduced_[column][side] > slack_[side];
        return static_cast<Fate>(is_barred * static_cast<int>(Fate::kBarred) +
                                 is_taken * static_cast<int>(Fate::kTaken));
    }
    [[nodiscard]] float reduced(std::size_t column, int side) const {
        return static_cast<float>(reduced_[column][side]) * unit_;
    }
    // None of them costs less than this more.
    [[nodiscard]] Cost least(int side) const;

  private:
    [[nodiscard]] std::int64_t scaled(Cost cost) const {
        return shift_ >= 0 ? cost << shift_ : cost >> -shift_;
    }

    // All is in units of 2^-shift, with costs rounded down, which can only lower the cost of a solution.
    int shift_ = 0;
    float unit_ = 1;
    Cost room_ = 0;
    Sides<std::int64_t> slack_{};  // the room less the bound
    std::vector<Sides<std::int64_t>> multipliers_, reduced_;
};

}  // namespace witness::lagrangian
