#include "dense/search.hpp"

namespace witness::dense {
namespace {

constexpr Index kMostWords = Index{1} << 27;  // on a path, beyond four copies of the problem
constexpr Index kLeastDraw = 32, kMostDraw = 4096;
constexpr Index kLeastPicksShared = 4;

}  // namespace

Search::Search(const Problem& problem) : problem_(problem), priced_(problem), mask_(problem.hard.words) {
    room_for(sizes_, kBlock);
    room_for(scores_, 64 * problem.hard.words);
}

void Search::restart(const Part& part, Cost budget) {
    Level& root = enter(0);
    taken_ = part.taken;
    root.spent = 0;
    for_members(taken_, [&](Index column) { root.spent += problem_.cost(column); });
    for (Index word = 0; word < std::ssize(taken_); ++word)
        root.allowed[word] = part.allowed[word] & ~taken_[word];
    budget_ = budget;
    block_.firsts = 2;
    root.missed = 0;
    root.has_small_sets = problem_.with_prices && problem_.columns <= Relaxation::kMostColumns;
    root_bound_ = std::min(root.spent, budget + 1);
}

void Search::start_again(const Part& part, Cost budget) {
    Open& root = levels_[0].hard;
    const Index count = root.sets.count, read = root.read;
    restart(part, budget);
    root.sets.count = count, root.read = read;
}

Outcome Search::explore(Work limit) {
    if (std::exchange(sets_known_, problem_.hard.count) != problem_.hard.count) {
        for (Level& level : levels_) level.hard.complete = false;
    }
    const Index most_words = kMostWords + 4 * problem_.hard.count * problem_.hard.planes();
    while (work < limit) {
        Level& level = levels_[depth_];
        if (std::exchange(fresh_, false)) {
            if (words_held_ > most_words) return Outcome::kOutOfRoom;
            const Finding finding = examine(level);
            if (finding == Finding::kSolved) return Outcome::kFound;
        }
        if (const Index column = next_column(level); column != kNone) {
            descend(column);
        } else if (level.endgame == 0) {
            if (depth_ == 0) return Outcome::kExhausted;
            Level& above = levels_[--depth_];
            fresh_ = above.is_revisited = std::exchange(above.is_unfinished, false);
            if (fresh_) above.queue.clear();
        }
    }
    return Outcome::kPaused;
}

void Search::extend() {
    Level& level = levels_[depth_];
    if (level.picks > 0) for_members(level.allowed, [&](Index column) { level.queue.push_back(column); });
}

std::optional<Part> Search::split_off() {
    for (Index depth = 0; depth < depth_; ++depth) {
        Level& level = levels_[depth];
        if (level.picks < kLeastPicksShared) break;
        if (level.queue.empty()) continue;
        Bits taken = chosen_at(depth);
        insert(taken, next_column(level));
        return Part{std::move(taken), level.allowed};
    }
    return std::nullopt;
}

Bits Search::chosen_at(Index depth) const {
    Bits chosen = taken_;
    for (; depth > 0; --depth) insert(chosen, levels_[depth].column);
    return chosen;
}

Search::Level& Search::enter(Index depth) {
    if (depth == std::ssize(levels_)) {
        const Index words = problem_.hard.words;
        levels_.emplace_back(words, problem_.hard.numbered);
        words_held_ += 2 * words;
    }
    Level& level = levels_[depth];
    for (Open* open : {&level.hard, &level.soft}) {
        open->sets.count = open->read = 0;
        open->complete = false;
    }
    level.queue.clear();
    level.endgame = 0;
    level.is_weighed = level.is_unfinished = level.is_revisited = false;
    depth_ = depth;
    fresh_ = true;
    return level;
}

void Search::descend(Index column) {
    Level& level = enter(depth_ + 1);
    const Level& above = levels_[depth_ - 1];
    level.allowed = above.allowed;
    level.column = column;
    level.spent = above.spent + problem_.cost(column);
    level.missed = above.missed;
    level.has_small_sets = above.has_small_sets;
    nodes += above.endgame == 0 ? 1 : 0;
}

// Fills the present level until it holds the wanted number of open sets, or all. A level whose source has run
// dry first asks the one above for more; `shortfalls_` is the stack of what the waiting levels want.
void Search::draw(Kind kind, Index wanted) {
    const auto which = kind == Kind::kHard ? &Level::hard : &Level::soft;
    const SetList& all = kind == Kind::kHard ? problem_.hard : problem_.soft;
    for (Index depth = depth_;;) {
        Open& open = levels_[depth].*which;
        const Open* const above = depth > 0 ? &(levels_[depth - 1].*which) : nullptr;
        const Rows& source = above != nullptr ? above->sets : all;
        if (const Index begin = open.read; begin < source.count && open.sets.count < wanted) {
            words_held_ += open.sets.reserve(std::min(wanted, open.sets.count + source.count - begin));
            open.read =
                above != nullptr
                    ? kernels_.after_column(source, begin, levels_[depth].column, kind, open.sets, wanted)
                    : kernels_.after_columns(source, begin, taken_.data(), kind, open.sets, wanted);
            work += 5 + (open.read - begin) * all.planes() / 5;
        }
        open.complete = open.read == source.count && (above == nullptr || above->complete);
        if (!open.complete && open.sets.count < wanted) {
            shortfalls_.push_back(wanted);
            const Index more = std::max(2 * (wanted - open.sets.count), source.count / 2);
            wanted = source.count + std::clamp(more, kLeastDraw, kMostDraw);
            --depth;
        } else if (depth++ < depth_) {
            wanted = shortfalls_.back();
            shortfalls_.pop_back();
        } else {
            return;
        }
    }
}

// Takes a column off `todo`, and bars it. An endgame may have none yet, and is over when it has none left.
Index Search::next_column(Level& level) {
    if (level.endgame != 0 && level.queue.empty()) {
        if (!is_empty(level.todo) && level.is_weighed) return next_weighed(level);
        if (!is_empty(level.todo)) return level.endgame == 3 ? next_of_three(level) : next_of_two(level);
        level.endgame = 0;
    }
    if (level.queue.empty()) return kNone;
    const Index column = level.queue.back();
    level.queue.pop_back();
    erase(level.allowed, column);
    return column;
}

}  // namespace witness::dense
