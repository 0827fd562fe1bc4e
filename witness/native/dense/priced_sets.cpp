#include "dense/priced_sets.hpp"

namespace witness::dense {
namespace {

constexpr Index kSlacksPriced = 4;  // what the priced sets should weigh
constexpr Index kMostPriced = 1 << 20, kMostNeed = 1 << 16;
constexpr int kSlotBits = 16;

// The nearest float that is no greater.
float at_most(Cost value) {
    const int dropped = std::max(0, static_cast<int>(std::bit_width(static_cast<Word>(value))) - 24);
    return static_cast<float>(value >> dropped << dropped);
}

}  // namespace

bool PricedSets::survey(const SetList& hard, const SetList& soft, const Bits& allowed) {
    const Index columns = size_of(allowed);
    counts_.assign(columns + 1, 0), weights_.assign(columns + 1, 0);
    Word *const hard_sizes = room_for(hard_sizes_, hard.count), *const soft_sizes =
                                                                    room_for(soft_sizes_, soft.count);
    if (hard.count > 0) kernels_.measure(hard, allowed.data(), hard_sizes);
    if (soft.count > 0) kernels_.measure(soft, allowed.data(), soft_sizes);
    work += 50 + 2 * columns + (hard.count + soft.count) * (4 + hard.words) / 3;
    smallest_ = kNone;
    for (Index row = 0; row < hard.count; ++row) {
        const Cost need = hard.need(row), size = static_cast<Cost>(hard_sizes[row]);
        const auto for_each_hit = static_cast<Index>(need == 1 ? size : size / need);
        smallest_ = row == 0 ? for_each_hit : std::min(smallest_, for_each_hit);
        ++counts_[size];
    }
    for (Index row = 0; row < soft.count; ++row)
        ++counts_[soft_sizes[row]], weights_[soft_sizes[row]] += static_cast<Cost>(soft.numbers()[row]);
    slack = problem_.slack - weights_[0];
    return slack >= 0 && smallest_ != 0;
}

bool PricedSets::is_solved_by(double share) const {
    double surviving = 0;
    for (Index size = 1; size < std::ssize(weights_) && static_cast<double>(size) * share < 1; ++size)
        surviving += static_cast<double>(weights_[size]) * (1 - static_cast<double>(size) * share);
    return surviving <= static_cast<double>(slack) &&
           (smallest_ == kNone || static_cast<double>(smallest_) * share >= 1);
}

void PricedSets::choose(const SetList& hard, const SetList& soft, const Bits& allowed, Index wanted) {
    Index largest = 0, count = 0;
    for (Cost weight = 0; largest + 1 < std::ssize(counts_) && count < kMostPriced &&
                          (count < wanted || weight / kSlacksPriced <= slack);) {
        ++largest;
        count += counts_[largest], weight += weights_[largest];
    }
    Index largest_wanted = counts_[largest] - std::max<Index>(0, count - kMostPriced);
    count = std::min(count, kMostPriced);
    sets.count = 0, sets.reserve(count), slots_.resize(count);
    for (auto* values : {&needs, &caps, &prices, &merits}) values->assign((count / kFloats + 1) * kFloats, 0);

    Word* const small = room_for(small_, std::max(hard.count, soft.count));
    for (const SetList* open : {&hard, &soft}) {
        const Word* const sizes = (open == &hard ? hard_sizes_ : soft_sizes_).data();
        for (const Word place : std::span(small, kernels_.list_small(sizes, open->count, largest, small))) {
            const auto row = static_cast<Index>(place), size = static_cast<Index>(sizes[row]);
            if (size == 0 || (size == largest && largest_wanted-- <= 0)) continue;
            const Index own = sets.count++;
            Word hash = 0;
            for (Index word = 0; word < sets.words; ++word) {
                hash = (std::rotl(hash, 29) ^ open->at(row, word)) * 0x9E3779B97F4A7C15;
                sets.at(own, word) = open->at(row, word) & allowed[word];
            }
            const Cost weight =
                open == &hard ? slack + 1 : std::min(static_cast<Cost>(soft.numbers()[row]), slack + 1);
            const auto branches = static_cast<float>(size + (weight > slack ? 0 : 1));
            needs[own] = open == &hard ? static_cast<float>(std::min<Cost>(hard.need(row), kMostNeed)) : 1;
            caps[own] = weight > slack ? kNoCap : at_most(weight);
            merits[own] = static_cast<float>(weight) / (branches * branches * branches);
            slots_[own] = static_cast<std::uint32_t>(hash >> (64 - kSlotBits));
        }
    }
    work += (hard.count + soft.count) / 4 + count * (10 + 2 * sets.words);
}

// Two sets may share a slot, which only makes for a worse start. Without saved prices, or with more than the
// slots can hold, each soft set starts at its weight.
void PricedSets::recall(const SavedPrices& saved) {
    if (saved.empty() || saved.size() > std::size_t{1} << (kSlotBits - 2)) {
        std::ranges::transform(caps, prices.begin(), [](float cap) { return cap == kNoCap ? 0 : cap; });
        return;
    }
    recalled_.resize(std::size_t{1} << kSlotBits);
    for (const auto& [slot, price] : saved) recalled_[slot] = price;
    for (Index row = 0; row < sets.count; ++row) prices[row] = std::min(caps[row], recalled_[slots_[row]]);
    for (const auto& [slot, price] : saved) recalled_[slot] = 0;
}

void PricedSets::save(SavedPrices& saved) const {
    saved.resize(sets.count);
    Index count = 0;
    for (Index row = 0; row < sets.count; ++row) {
        saved[count] = {slots_[row], prices[row]};
        count += prices[row] > 0 ? 1 : 0;
    }
    saved.resize(count);
}

}  // namespace witness::dense
