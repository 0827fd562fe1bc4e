#include "lagrangian/active_part.hpp"

namespace witness::lagrangian {
namespace {

constexpr float kNearlyPaid = 0.3F;  // a reduced cost, as a part of the cost
constexpr float kSmallShare = 0.03F, kSpareHits = 0.15F;

}  // namespace

void ActivePart::take_all(const Node& node) {
    for (auto* numbers : {&sets, &list_of_set}) {
        numbers->resize(node.sets.size());
        std::iota(numbers->begin(), numbers->end(), 0);
    }
    columns.resize(node.columns.size());
    std::iota(columns.begin(), columns.end(), 0);
    lacks.assign(node.sets.size(), 0);
    lay_out(node);
}

void ActivePart::take_around(const Node& node, std::int32_t column) {
    choose_columns(node, column);
    choose_sets(node, column);
    lay_out(node);
}

// The choices are close to random, so these loops do without branches.
void ActivePart::choose_columns(const Node& node, std::int32_t column) {
    columns.resize(node.columns.size());
    std::size_t count = 0;
    for (std::int32_t other = 0; other < std::ssize(node.columns); ++other) {
        const Node::Column& candidate = node.columns[other];
        columns[count] = other;
        count += (candidate.reduced <= kNearlyPaid * static_cast<float>(candidate.cost)) |
                 (candidate.share > kSmallShare) | (other == column);
    }
    columns.resize(count);
}

void ActivePart::choose_sets(const Node& node, std::int32_t column) {
    sets.resize(node.sets.size()), lacks.resize(node.sets.size());
    list_of_set.assign(node.sets.size(), kOutside);
    std::ranges::transform(node.sets, lacks.begin(), &Node::Set::need);
    for (const std::int32_t kept : columns) {
        const float share = node.columns[kept].share;
        if (share <= kSmallShare) continue;
        for (const std::int32_t set : node.sets_of(node.columns[kept])) lacks[set] -= share;
    }
    for (const std::int32_t set : node.sets_of(node.columns[column])) list_of_set[set] = 0;
    std::int32_t count = 0;
    for (std::int32_t set = 0; set < std::ssize(node.sets); ++set) {
        const bool is_kept =
            (lacks[set] > -kSpareHits) | (node.multipliers[set] > 0) | (list_of_set[set] == 0);
        sets[count] = set;
        list_of_set[set] = count | kOutside * !is_kept;
        count += is_kept;
    }
    sets.resize(count);
}

void ActivePart::lay_out(const Node& node) {
    members_.resize(std::max(members_.size(), node.members.size() + 1));
    degrees_.clear(), sizes_.assign(sets.size(), 0);
    std::int32_t* end = members_.data();
    for (const std::int32_t column : columns) {
        const std::int32_t* const first = end;
        for (const std::int32_t set : node.sets_of(node.columns[column])) {
            *end = list_of_set[set];
            end += list_of_set[set] != kOutside;
        }
        degrees_.push_back(static_cast<std::int32_t>(end - first));
    }
    for (const std::int32_t set : std::span(members_.data(), end)) ++sizes_[set];
    by_column.arrange(degrees_, Slices::padded(sets.size()));
    by_set.arrange(sizes_, Slices::padded(columns.size()));
    const std::int32_t* member = members_.data();
    for (std::size_t column = 0; column < columns.size(); ++column) {
        for (const std::int32_t* const last = member + degrees_[column]; member != last; ++member) {
            by_column.append(column, by_set.place(*member));
            by_set.append(*member, by_column.place(column));
        }
    }
}

}  // namespace witness::lagrangian
