#include "lagrangian/search.hpp"

#include <algorithm>
#include <cmath>

#include "lagrangian/ascent.hpp"
#include "lagrangian/bound.hpp"

namespace witness::lagrangian {
namespace {

constexpr double kGrowth = 12;  // by which each pass should outdo the last in nodes
constexpr std::int64_t kBytesPerExtent = 8;

class Search {
  public:
    explicit Search(Hunt& hunt) : hunt_(hunt), cutoff_(hunt.upper()) {}

    // Bounds and shrinks the root, quickly at first, since a large one takes long. False if that settles it.
    bool plant(const Incidence& cover) {
        node_ = whole(cover);
        for (const Cost cost : cover.costs) fates_.push_back(cost ? Fate::kFree : Fate::kTaken);
        clear_advice();
        advice_.multipliers = node_.multipliers;
        push();
        for (const Schedule schedule : {Schedule{1, 0, false}, Schedule{40, 3, false}, kAtRoot}) {
            if (!pop() || !is_open()) break;
            active_.take_all(node_);
            evaluate({}, schedule);
            make_child({}, kBarring);
            hunt_.prove(std::min(node_.spent + bound_.least(kBarring), cutoff()));
            if (hunt_.closed()) return false;
        }
        if (pop() && is_open()) return root_ = node_, true;
        hunt_.prove(cutoff());
        return false;
    }

    void grow(std::int64_t bytes) {
        const std::int64_t most_waiting = bytes / (kBytesPerExtent * root_.extent());
        double stride = std::max(1.0, static_cast<double>(hunt_.upper() - hunt_.lower()) / 8), last_nodes = 0;
        while (!hunt_.closed()) {
            const Cost lower = hunt_.lower(), gap = hunt_.upper() - lower;
            const bool is_last = static_cast<double>(gap) < 2 * stride;
            cutoff_ = lower + (is_last ? gap : std::llround(stride));
            const std::int64_t before = nodes_;
            if (!exhaust(most_waiting)) return;
            hunt_.prove(cutoff());
            const auto nodes = static_cast<double>(nodes_ - before + 1);
            const double growth = std::max(1.1, nodes / std::max(1.0, std::exchange(last_nodes, nodes)));
            stride = std::max(1.0, stride * std::clamp(std::log(kGrowth) / std::log(growth), 0.5, 2.0));
        }
    }

  private:
    // Every solution below it that matters lies in a node that is waiting, or being visited.
    [[nodiscard]] Cost cutoff() const { return std::min(cutoff_, hunt_.upper()); }

    bool exhaust(std::int64_t most_waiting) {
        waiting_[0] = root_, count_ = 1;
        while (hunt_.lower() < cutoff() && pop()) {
            if (is_open()) branch();
            if (count_ > most_waiting) return false;
        }
        return true;
    }

    [[nodiscard]] Cost room() const { return cutoff() - 1 - node_.spent; }

    bool is_open() {
        if (room() < 0) return false;
        if (node_.sets.empty()) hunt_.offer(taken_, node_.spent);
        return !node_.sets.empty();
    }

    void branch() {
        const std::int32_t column = doubtful_column(node_);
        active_.take_around(node_, column);
        evaluate(column, kAtNode);
        for (const int side : {kBarring, kTaking}) make_child(column, side);
        nodes_ += kSides, hunt_.nodes += kSides;
    }

    void evaluate(Branching branching, Schedule schedule) {
        hunt_.pace.spend(2 * node_.extent());  // for the active part that has just been taken
        const Cost left = room();
        ascent_.climb(node_, active_, branching, left, schedule, hunt_.pace);
        bound_.evaluate(node_, active_, ascent_, branching, left);
        hunt_.pace.spend(300 + 2 * node_.extent());
    }

    void make_child(Branching branching, int side) {
        if (bound_.refutes(side)) return;
        clear_advice();
        ascent_.advise(active_, side, advice_);
        fates_.resize(node_.columns.size());
        for (std::size_t column = 0; column < fates_.size(); ++column) {
            fates_[column] = bound_.fate(column, side);
            advice_.reduced[column] = bound_.reduced(column, side);
        }
        if (branching) fates_[*branching] = side == kTaking ? Fate::kTaken : Fate::kBarred;
        push();
    }

    void clear_advice() {
        advice_.multipliers.assign(node_.sets.size(), 0);
        for (auto* values : {&advice_.shares, &advice_.reduced}) values->assign(node_.columns.size(), 0);
    }

    void push() {
        if (count_ == std::ssize(waiting_)) waiting_.emplace_back();
        count_ += narrower_.narrow(node_, fates_, advice_, cutoff(), waiting_[count_], hunt_.pace);
    }

    bool pop() {
        if (!count_) return false;
        std::swap(node_, waiting_[--count_]);
        taken_.resize(node_.inherited);
        taken_.insert(taken_.end(), node_.taken.begin(), node_.taken.end());
        return true;
    }

    Hunt& hunt_;
    Cost cutoff_;
    Node root_, node_;
    Columns taken_;              // on the way to the node
    std::vector<Fate> fates_;    // of the node's columns
    std::vector<Node> waiting_;  // a stack of `count_` nodes; the rest keep their memory for later ones
    std::int64_t count_ = 0, nodes_ = 0;
    Narrower narrower_;
    Advice advice_;
    ActivePart active_;
    Ascent ascent_;
    ExactBound bound_;
};

}  // namespace

void search(const Incidence& cover, Hunt& hunt, std::int64_t bytes, const std::function<void()>& rooted) {
    Search search(hunt);
    const bool is_open = search.plant(cover);
    rooted();
    if (is_open) search.grow(bytes);
}

}  // namespace witness::lagrangian
