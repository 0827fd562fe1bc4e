#include "dense/relaxation.hpp"

#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace witness::dense {
namespace {

constexpr int kPriceBits = 30, kRoomBits = 20;  // with the rate's, these keep every sum below 2^62
constexpr float kBoldness = 1.3F;               // the first factor on Polyak's step
constexpr float kMomentum = 0.8F;
constexpr float kForgetting = 0.06F;  // of the shares, in each step
constexpr int kStalledSteps = 10;     // after which the steps are halved
constexpr int kReview = 8;            // the steps between two looks at the progress
constexpr float kHope = 2;            // the reviews in which the progress must promise a refutation
constexpr float kOvershoot = 0.001F, kLeastOvershoot = 0.05F;  // of the room, and in costs

// In an order that lets the compiler use vectors.
float sum_of(std::size_t count, auto term) {
    std::array<float, kFloats> sums{};
    for (std::size_t first = 0; first < count; first += kFloats) {
        for (std::size_t lane = 0; lane < kFloats; ++lane) sums[lane] += term(first + lane);
    }
    return std::accumulate(sums.begin(), sums.end(), 0.F);
}

Index column_of(Word rank) { return static_cast<std::uint32_t>(~rank); }

}  // namespace

void Relaxation::load(const Problem& problem, const Bits& allowed, Cost room) {
    cost_shift_ = std::max(0, static_cast<int>(std::bit_width(static_cast<Word>(room))) - kRoomBits);
    room_ = room >> cost_shift_, has_demands_ = problem.hard.numbered;
    costs_.resize(problem.columns), cheapness_.resize(problem.columns), shares_.assign(problem.columns, 0);
    ranks_.clear();
    for_members(allowed, [&](Index column) {
        costs_[column] = static_cast<std::int32_t>(problem.cost(column) >> cost_shift_);
        cheapness_[column] = 1 / std::max(1e-6F, static_cast<float>(costs_[column]));
        ranks_.push_back(static_cast<std::uint32_t>(~column));
    });
    room_for(worths_, 64 * priced_.sets.words), room_for(whole_prices_, std::ssize(priced_.prices));
    room_for(hits_, std::ssize(priced_.prices));
    directions_.assign(priced_.prices.size(), 0);
    priced_.work += 4 * problem.columns;
}

// Polyak's steps, with most of the last direction kept to damp the zigzag. Prices are compared by the cost
// that they fall short of the room, since the shortfall itself would favour prices of 0.
void Relaxation::climb(Index steps, bool gives_up) {
    float best = -std::numeric_limits<float>::infinity(), reviewed = best, boldness = kBoldness;
    total_share_ = 0;
    for (int step = 0, stalled = 0;; ++step) {
        evaluate();
        note_shares();
        if (refutes() || steps == 0 || (step == 0 && gives_up && forced_column() != kNone)) return;
        const auto shortfall = static_cast<float>(shortfall_), rate = static_cast<float>(rate_);
        if (const float gap = shortfall / (rate + 1e-3F); gap > best) {
            best = gap, stalled = 0, best_ = priced_.prices;
        } else if (++stalled > kStalledSteps) {
            boldness /= 2, stalled = 0;
        }
        if (step == steps) break;
        if (gives_up && step % kReview == 0) {
            if (step >= 2 * kReview && kHope * (best - reviewed) < -best) break;
            reviewed = best;
        }
        const float overshoot = rate * (kOvershoot * static_cast<float>(room_) + kLeastOvershoot);
        move(boldness *
             ((overshoot - shortfall) * unit_ + kOvershoot * static_cast<float>(priced_.slack + 1)));
    }
    priced_.prices.swap(best_);
    evaluate();
}

void Relaxation::evaluate() {
    const float* const prices = priced_.prices.data();
    const std::size_t count = priced_.prices.size();
    const float total = sum_of(count, [=](std::size_t row) { return prices[row]; });
    const int shift = kPriceBits - 1 - std::ilogb(total + static_cast<float>(priced_.slack + 1));
    const float scale = std::ldexp(1.F, shift);
    unit_ = 1 / (scale * (1 << kRateBits));
    std::uint32_t* const whole = whole_prices_.data();
    std::int32_t sum = 0;
    for (std::size_t row = 0; row < count; ++row)
        sum += whole[row] = static_cast<std::int32_t>(prices[row] * scale);
    owed_ = sum - (shift >= 0 ? priced_.slack << shift : priced_.slack >> std::min(-shift, 63));
    for (std::size_t row = 0; has_demands_ && row < count; ++row)
        owed_ += whole[row] * (static_cast<Cost>(priced_.needs[row]) - 1);
    kernels_.add_up(priced_.sets, whole, worths_.data());
    priced_.work += 40 + priced_.sets.count * (1 + 2 * priced_.sets.words) / 2;
    pick_columns();
}

// Fills the room with the columns of most worth for their cost, by Hoare's selection. The rate is that of the
// first one that does not fit. Any other rate would only give a weaker bound.
void Relaxation::pick_columns() {
    for (Word& rank : ranks_) {
        const Index column = column_of(rank);
        rank = Word{std::bit_cast<std::uint32_t>(worth(column) * cheapness_[column])} << 32 |
               (rank & 0xFFFFFFFF);
    }
    Word *const ranks = ranks_.data(), *first = ranks, *last = ranks + ranks_.size();
    Cost room = room_;
    split_ = kNone, rate_ = 0;
    for (Word* pivot = first + std::min(picked_count_, last - first - 1); first != last;
         pivot = first + (last - first) / 2) {
        const Word key = std::exchange(*pivot, last[-1]);
        Word* end = first;
        for (Word* place = first; place != last - 1; ++place) {
            const Word rank = std::exchange(*place, *end);
            *end = rank, end += rank > key ? 1 : 0;
        }
        last[-1] = *end, *end = key;
        priced_.work += 10 + last - first;
        Cost cost = 0;
        for (const Word* place = first; place != end; ++place) cost += costs_[column_of(*place)];
        if (cost > room) {
            last = end;
        } else if (room -= cost, first = end; costs_[column_of(key)] <= room) {
            room -= costs_[column_of(key)], ++first;
        } else {
            split_ = column_of(key), split_share_ = static_cast<float>(room) * cheapness_[split_];
            rate_ = (Cost{worths_[split_]} << kRateBits) / costs_[split_];
            break;
        }
    }
    picked_count_ = first - ranks;
    picked_.assign(priced_.sets.words, 0);
    for (const Word rank : std::span(ranks, first)) insert(picked_, column_of(rank));
    shortfall_ = owed_ * (1 << kRateBits) - rate_ * room_;
    for (const Word rank : ranks_) shortfall_ -= std::max<Cost>(0, margin(column_of(rank)));
    priced_.work += 2 * std::ssize(ranks_);
}

// Each step counts for more than the last, which is the same as forgetting the earlier ones.
void Relaxation::note_shares() {
    const float weight = 1 + kForgetting * total_share_;
    total_share_ += weight;
    for (const Word rank : std::span(ranks_).first(picked_count_)) shares_[column_of(rank)] += weight;
    if (split_ != kNone) shares_[split_] += weight * split_share_;
}

// A step that would raise the shortfall by so much weight, were it linear.
void Relaxation::move(float rise) {
    const Word* const hits = hits_.data();
    kernels_.measure(priced_.sets, picked_.data(), hits_.data());
    const Word* const home = &priced_.sets.at(0, split_ == kNone ? 0 : split_ >> 6);
    const int place = static_cast<int>(split_ & 63);
    const float part = split_ == kNone ? 0 : split_share_;
    float *const prices = priced_.prices.data(), *const directions = directions_.data();
    const float *const needs = priced_.needs.data(), *const caps = priced_.caps.data();
    for (Index row = 0, count = priced_.sets.count; row < count; ++row) {
        const float had = static_cast<float>(static_cast<std::int32_t>(hits[row])) +
                          part * static_cast<float>(static_cast<std::int32_t>(home[row] >> place) & 1);
        const float wish = needs[row] - had + kMomentum * directions[row];
        directions[row] =
            ((wish > 0) & (prices[row] < caps[row])) | ((wish < 0) & (prices[row] > 0)) ? wish : 0.F;
    }
    const std::size_t count = directions_.size();
    const float length =
        rise /
        std::max(1.F, sum_of(count, [=](std::size_t row) { return directions[row] * directions[row]; }));
    for (std::size_t row = 0; row < count; ++row) {
        const float moved = prices[row] + length * directions[row], raised = (moved + std::abs(moved)) / 2;
        prices[row] = raised < caps[row] ? raised : caps[row];
    }
    priced_.work += 30 + priced_.sets.count * (4 + priced_.sets.words) / 4;
}

Index Relaxation::forced_column() const {
    for (const Word rank : ranks_) {
        if (shortfall_ + margin(column_of(rank)) > 0) return column_of(rank);
    }
    return kNone;
}

Cost Relaxation::least_room(Cost most) {
    const Cost room = room_;
    Cost refuted = -1, passed = std::min<Cost>(most >> cost_shift_, 1 << kRoomBits) + 1;
    while (passed - refuted > 1) {
        room_ = (refuted + passed) / 2;
        pick_columns();
        (refutes() ? refuted : passed) = room_;
    }
    room_ = room;
    pick_columns();
    return std::min(passed << cost_shift_, most + 1);
}

}  // namespace witness::dense
