#include "lagrangian/ascent.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace witness::lagrangian {
namespace {

constexpr float kFirstBoldness = 1.3F, kLastBoldness = 0.002F;  // the factor on Polyak's step
constexpr float kMomentum = 0.72F;
constexpr float kForgetting = 0.035F;  // of the shares, in each step
constexpr float kOutOfReach = 1e30F;   // a cost
constexpr int kReview = 8;             // the steps between two looks at the progress
constexpr float kLeastShare = 0.2F;    // below it a column is seldom worth weighing for a branching
constexpr std::size_t kCells = kSides * kSlice;

// Sums below a multiple of `kCells`, in an order that lets the compiler use vectors.
template <class Term>
Sides<float> sums_of(std::size_t count, Term term) {
    std::array<float, kCells> sums{};
    for (std::size_t first = 0; first < count; first += kCells) {
        for (std::size_t cell = 0; cell < kCells; ++cell) sums[cell] += term(first + cell);
    }
    Sides<float> totals{};
    for (std::size_t cell = 0; cell < kCells; ++cell) totals[cell % kSides] += sums[cell];
    return totals;
}

float positive(float value) { return (value + std::abs(value)) / 2; }  // unlike std::max, this is vectorised

// The course of one side.
class Climber {
  public:
    Climber(Cost room, Schedule schedule)
        : goal_(static_cast<float>(room) * 1.00001F + 0.001F), schedule_(schedule) {}

    // Whether the bound is the best so far.
    bool note(float bound, int step) {
        const bool is_best = bound > best_;
        best_ = std::max(best_, bound), stalled_ = is_best ? 0 : stalled_ + 1;
        if (stalled_ > schedule_.patience) boldness_ /= 2, stalled_ = 0;
        if (schedule_.gives_up && step % kReview == 0) {
            is_hopeless_ = step >= 2 * kReview && 2 * (best_ - reviewed_) < goal_ - best_;
            reviewed_ = best_;
        }
        return is_best;
    }

    [[nodiscard]] bool is_done() const { return best_ > goal_ || is_hopeless_ || boldness_ < kLastBoldness; }
    [[nodiscard]] float rise(float bound) const {
        return boldness_ * positive(goal_ * 1.003F + 0.05F - bound);
    }

  private:
    float goal_, best_ = -std::numeric_limits<float>::infinity(), reviewed_ = best_,
                 boldness_ = kFirstBoldness;
    Schedule schedule_;
    int stalled_ = 0;
    bool is_hopeless_ = false;
};

}  // namespace

void Ascent::climb(const Node& node, const ActivePart& active, Branching branching, Cost room,
                   Schedule schedule, Pace& pace) {
    load(node, active);
    if (branching) assume(node, active, branching);
    best_ = multipliers_;
    Sides<Climber> climbers{Climber(room, schedule),
                            Climber(room - (branching ? node.columns[*branching].cost : 0), schedule)};
    for (int step = 0; step < schedule.steps; ++step) {
        pace.spend(50 + active.extent() / 2);
        const Sides<float> bounds = evaluate(active);
        for (const int side : {kBarring, kTaking}) {
            if (climbers[side].note(bounds[side], step)) save(side);
        }
        if (std::ranges::all_of(climbers, &Climber::is_done)) break;
        move(active, {climbers[kBarring].rise(bounds[kBarring]), climbers[kTaking].rise(bounds[kTaking])});
    }
}

void Ascent::load(const Node& node, const ActivePart& active) {
    set_cells_ = kSides * Slices::padded(active.sets.size()),
    column_cells_ = kSides * Slices::padded(active.columns.size());
    for (auto* values : {&needs_, &multipliers_, &lacks_, &direction_})
        values->assign(set_cells_ + kSides, 0);
    for (auto* values : {&costs_, &reduced_, &picks_, &shares_}) values->assign(column_cells_ + kSides, 0);
    const auto put = [](std::vector<float>& values, std::size_t place, float value) {
        std::fill_n(&values[kSides * place], kSides, value);
    };
    for (std::size_t list = 0; list < active.sets.size(); ++list) {
        const std::size_t set = active.sets[list], place = active.by_set.place(list);
        put(needs_, place, static_cast<float>(node.sets[set].need));
        put(multipliers_, place, node.multipliers[set]);
        put(direction_, place, active.lacks[set] / (1 - kMomentum));  // where the last steps have left it
    }
    for (std::size_t list = 0; list < active.columns.size(); ++list) {
        const Node::Column& column = node.columns[active.columns[list]];
        put(costs_, active.by_column.place(list), static_cast<float>(column.cost));
        put(shares_, active.by_column.place(list), column.share);
    }
}

// Takes the column out of the relaxation on both sides, and gives its sets their hit on one.
void Ascent::assume(const Node& node, const ActivePart& active, Branching branching) {
    const Node::Column& column = node.columns[*branching];
    const auto list = std::ranges::lower_bound(active.columns, *branching) - active.columns.begin();
    std::fill_n(&costs_[kSides * active.by_column.place(list)], kSides, kOutOfReach);
    for (const std::int32_t set : node.sets_of(column)) {
        const std::size_t first = kSides * active.by_set.place(active.list_of_set[set]);
        direction_[first + kBarring] += column.share / (1 - kMomentum);
        direction_[first + kTaking] += (column.share - 1) / (1 - kMomentum);
        if (--needs_[first + kTaking] == 0) multipliers_[first + kTaking] = 0;
    }
}

Sides<float> Ascent::multipliers(const ActivePart& active, std::size_t list) const {
    const std::size_t first = kSides * active.by_set.place(list);
    return {best_[first + kBarring], best_[first + kTaking]};
}

void Ascent::advise(const ActivePart& active, int side, Advice& advice) const {
    for (std::size_t list = 0; list < active.sets.size(); ++list)
        advice.multipliers[active.sets[list]] = multipliers(active, list)[side];
    for (std::size_t list = 0; list < active.columns.size(); ++list)
        advice.shares[active.columns[list]] = shares_[kSides * active.by_column.place(list) + side];
}

Sides<float> Ascent::evaluate(const ActivePart& active) {
    active.by_column.subtract(costs_.data(), multipliers_.data(), reduced_.data());
    const auto paid =
        sums_of(set_cells_, [&](std::size_t cell) { return multipliers_[cell] * needs_[cell]; });
    const auto overpaid = sums_of(column_cells_, [&](std::size_t cell) { return positive(-reduced_[cell]); });
    return {paid[kBarring] - overpaid[kBarring], paid[kTaking] - overpaid[kTaking]};
}

void Ascent::save(int side) {
    for (std::size_t cell = side; cell < set_cells_; cell += kSides) best_[cell] = multipliers_[cell];
}

// By steps that would raise the bounds so much, were they linear.
void Ascent::move(const ActivePart& active, Sides<float> rises) {
    for (std::size_t cell = 0; cell < column_cells_; ++cell) {
        const float pick = picks_[cell] = reduced_[cell] < 0 ? 1.F : 0.F;
        shares_[cell] += kForgetting * (pick - shares_[cell]);
    }
    active.by_set.subtract(needs_.data(), picks_.data(), lacks_.data());
    for (std::size_t cell = 0; cell < set_cells_; ++cell) {
        const float wish = lacks_[cell] + kMomentum * direction_[cell];
        direction_[cell] = ((wish > 0) | (multipliers_[cell] > 0)) ? wish : 0.F;
    }
    const auto norms =
        sums_of(set_cells_, [&](std::size_t cell) { return direction_[cell] * direction_[cell]; });
    const Sides<float> lengths{rises[0] / std::max(norms[0], 1.F), rises[1] / std::max(norms[1], 1.F)};
    for (std::size_t first = 0; first < set_cells_; first += kSides) {
        for (const int side : {kBarring, kTaking})
            multipliers_[first + side] =
                positive(multipliers_[first + side] + lengths[side] * direction_[first + side]);
    }
}

std::int32_t doubtful_column(const Node& node) {
    std::int32_t best = 0;
    float best_doubt = 0;
    for (std::int32_t place = 0; place < std::ssize(node.columns); ++place) {
        const Node::Column& column = node.columns[place];
        if (column.share < kLeastShare && best_doubt > 0) continue;
        float urgency = 0.001F;
        for (const std::int32_t set : node.sets_of(column))
            urgency +=
                static_cast<float>(node.multipliers[set] > 0) / static_cast<float>(node.sets[set].size);
        const float stake = (static_cast<float>(column.cost) + 0.001F) * urgency;
        const float doubt = (column.share * column.share + 0.001F) * (1.1F - column.share) * stake;
        if (doubt > best_doubt) best = place, best_doubt = doubt;
    }
    return best;
}

}  // namespace witness::lagrangian
