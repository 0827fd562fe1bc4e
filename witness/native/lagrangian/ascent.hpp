// Subgradient ascent on the multipliers of a node. It works in floats, and only advises.
//
// The relaxation picks the columns of negative reduced cost. Each multiplier then moves by the hits that its
// set lacks, mixed with the last move to damp the zigzag, and by Polyak's rule as far as should reach the
// goal. How often a column is picked estimates its share in the linear relaxation.
//
// The two sides of a branching climb together, since one load fetches a number for both.
#pragma once

#include "lagrangian/active_part.hpp"

namespace witness::lagrangian {

struct Schedule {
    int steps;
    int patience;   // the steps without a better bound, after which they are halved
    bool gives_up;  // when the goal seems out of reach, since then only a branching will help
};

inline constexpr Schedule kAtNode{100, 5, true}, kAtRoot{400, 10, false};

class Ascent {
  public:
    // Climbs on the active part of the node, and stops early if the bounds exceed the room.
    void climb(const Node& node, const ActivePart& active, Branching branching, Cost room, Schedule schedule,
               Pace& pace);

    // The best that it found, for each of the active part's sets.
    [[nodiscard]] Sides<float> multipliers(const ActivePart& active, std::size_t list) const;
    void advise(const ActivePart& active, int side, Advice& advice) const;

  private:
    void load(const Node& node, const ActivePart& active);
    void assume(const Node& node, const ActivePart& active, Branching branching);
    Sides<float> evaluate(const ActivePart& active);
    void save(int side);
    void move(const ActivePart& active, Sides<float> rises);

    // Place × side, in the order of the active part's slices. They end with the 0 to which the padding
    // points.
    std::vector<float> needs_, multipliers_, best_, lacks_, direction_;
    std::vector<float> costs_, reduced_, picks_, shares_;
    std::size_t set_cells_ = 0, column_cells_ = 0;  // without that 0
};

// The column to branch on: one that the relaxation is unsure of, and that is dear and in many small sets
// that bind.
std::int32_t doubtful_column(const Node& node);

}  // namespace witness::lagrangian
