#include "lagrangian/bound.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace witness::lagrangian {

void ExactBound::evaluate(const Node& node, const ActivePart& active, const Ascent& ascent,
                          Branching branching, Cost room) {
    // No term exceeds `top`, and no sum has more than twice `extent` terms, so nothing overflows.
    const auto width = [](std::int64_t value) {
        return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(value)));
    };
    room_ = room, shift_ = 60 - width(node.extent()) - width(room + 1), unit_ = std::ldexp(1.F, -shift_);
    const double units = std::ldexp(1.0, shift_), top = static_cast<double>(scaled(room + 1));
    Sides<std::int64_t> slack{scaled(room), scaled(room)};
    multipliers_.assign(node.sets.size(), {}), reduced_.resize(node.columns.size());
    for (std::size_t list = 0; list < active.sets.size(); ++list) {
        const Sides<float> advised = ascent.multipliers(active, list);
        const std::int32_t set = active.sets[list];
        for (const int side : {kBarring, kTaking}) {
            multipliers_[set][side] =
                static_cast<std::int64_t>(std::min(top, std::abs(advised[side]) * units));
            slack[side] -= multipliers_[set][side] * node.sets[set].need;
        }
    }
    for (std::size_t column = 0; column < reduced_.size(); ++column) {
        const std::int64_t cost = scaled(std::min(node.columns[column].cost, room + 1));
        Sides<std::int64_t> reduced{cost, cost};
        for (const std::int32_t set : node.sets_of(node.columns[column])) {
            for (const int side : {kBarring, kTaking}) reduced[side] -= multipliers_[set][side];
        }
        reduced_[column] = reduced;
        for (const int side : {kBarring, kTaking}) slack[side] -= std::min<std::int64_t>(reduced[side], 0);
    }
    if (branching) {
        slack[kBarring] -= std::max<std::int64_t>(0, -reduced_[*branching][kBarring]);
        slack[kTaking] -= std::max<std::int64_t>(0, reduced_[*branching][kTaking]);
    }
    slack_ = slack;
}

Cost ExactBound::least(int side) const {
    if (refutes(side)) return room_ + 1;
    const std::int64_t bound = std::max<std::int64_t>(0, scaled(room_) - slack_[side]);
    return shift_ >= 0 ? (bound + scaled(1) - 1) >> shift_ : bound << -shift_;
}

}  // namespace witness::lagrangian
