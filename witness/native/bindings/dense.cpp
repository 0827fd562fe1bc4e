#include <nanobind/stl/optional.h>

#include "bindings/bindings.hpp"
#include "dense/batch.hpp"
#include "dense/listing.hpp"
#include "dense/minimise.hpp"

namespace witness::bindings::for_dense {

using namespace dense;

using Integers = Array<std::int64_t>;
using BitRows = Array<Word, 2>;

constexpr Work kWorkOfOracle = 200'000;

void require(bool fitting) {
    if (!fitting) throw nb::value_error("The arrays differ in shape.");
}

Index length(const auto& array, std::size_t axis = 0) { return static_cast<Index>(array.shape(axis)); }

std::span<const Word> row_of(const BitRows& sets, Index row) {
    return {sets.data() + row * length(sets, 1), sets.shape(1)};
}

Part part_of(const Problem& problem, const Array<Word>& taken, const Array<Word>& allowed) {
    require(length(taken) == problem.hard.words && length(allowed) == problem.hard.words);
    return {{taken.data(), taken.data() + taken.size()}, {allowed.data(), allowed.data() + allowed.size()}};
}

void add_sets(Problem& problem, const BitRows& sets, const std::optional<Integers>& demands) {
    require(length(sets, 1) == problem.hard.words && demands.has_value() == problem.hard.numbered);
    require(!demands || length(*demands) == length(sets));
    problem.hard.reserve(problem.hard.count + length(sets));
    for (Index row = 0; row < length(sets); ++row)
        problem.add(row_of(sets, row), demands ? (*demands)(row) : 1);
}

void add_soft_sets(Problem& problem, const BitRows& sets, const Integers& weights, Cost slack) {
    require(length(sets, 1) == problem.soft.words && length(weights) == length(sets) && slack >= 0);
    for (Index row = 0; row < length(sets); ++row) problem.soft.append(row_of(sets, row), weights(row));
    problem.slack = slack;
}

auto unimplied(const BitRows& hard, const BitRows& soft, Index passes_saved) {
    require(length(hard, 1) == length(soft, 1));
    SetList small(length(hard, 1), false), numbered(length(soft, 1), true);
    numbered.reserve(length(soft) + 1);
    for (Index row = 0; row < length(hard); ++row) small.append(row_of(hard, row), 0);
    for (Index row = 0; row < length(soft); ++row) numbered.append(row_of(soft, row), row);
    drop_implied(numbered, small, passes_saved);
    return to_numpy(std::vector<std::int64_t>(numbered.numbers(), numbered.numbers() + numbered.count));
}

void set_costs(Problem& problem, const Integers& costs) {
    require(length(costs) == problem.columns);
    problem.costs.assign(costs.data(), costs.data() + costs.size());
}

void minimise_part(Problem& problem, const Array<Word>& taken, const Array<Word>& allowed, Hunt& hunt,
                   int helpers, IdleThreads* idle,
                   const std::optional<std::function<bool(const Columns&)>>& accepts,
                   std::function<void(Cost)> on_root_bound) {
    Options options{{}, helpers, idle, std::move(on_root_bound)};
    if (accepts) {
        options.oracle = [&](const Columns& candidate, Problem&) {
            hunt.pace.spend(kWorkOfOracle);
            return (*accepts)(candidate);
        };
    }
    minimise(problem, part_of(problem, taken, allowed), hunt, options);
}

nb::tuple settle_batch(const Array<Word, 3>& planes, const std::optional<BitRows>& known,
                       const std::optional<Integers>& groups, const Integers& weights, const Integers& rows,
                       const BitRows& usable, const Integers& hard_counts, const Integers& slacks,
                       const Integers& lowers, bool skip_inseparable, Work work_each, Work work_in_all) {
    const Table table{planes.data(),
                      known ? known->data() : nullptr,
                      groups ? groups->data() : nullptr,
                      length(planes),
                      length(planes, 1),
                      length(planes, 2)};
    require(!known || (length(*known) == table.words && length(*known, 1) == table.rows));
    require((!groups || length(*groups) == table.rows) && table.depth <= kMostPlanes);
    require(length(usable) == length(rows) && length(usable, 1) == table.words);
    require(length(hard_counts) == length(rows) && length(slacks) == length(rows));
    require(length(lowers) == length(rows));
    Settled settled;
    {
        const nb::gil_scoped_release released;
        settled = settle({table, span_of(weights), span_of(rows), span_of(hard_counts), span_of(slacks),
                          span_of(lowers), usable.data(), skip_inseparable},
                         work_each, work_in_all);
    }
    const auto chosen = to_numpy(std::move(settled.chosen), {settled.sizes.size(), usable.shape(1)});
    return nb::make_tuple(chosen, to_numpy(std::move(settled.sizes)), to_numpy(std::move(settled.nodes)),
                          to_numpy(std::move(settled.root_bounds)), to_numpy(std::move(settled.twins)),
                          settled.lower);
}

struct Listing {
    explicit Listing(const Problem& listed) : problem(listed), search(listed) {}

    const Problem& problem;
    Search search;
};

void bind_listing(nb::module_& m) {
    nb::class_<Listing>(m, "Listing")
        .def(nb::init<const Problem&>(), nb::keep_alive<1, 2>())
        .def("restart",
             [](Listing& listing, const Array<Word>& taken, const Array<Word>& allowed, Cost cost) {
                 listing.search.restart(part_of(listing.problem, taken, allowed), cost);
             })
        .def(
            "more",
            [](Listing& listing) {
                std::vector<Columns> solutions;
                const Outcome outcome = list_some(listing.search, solutions);
                if (outcome == Outcome::kOutOfRoom) throw std::bad_alloc();
                return std::pair(std::move(solutions), outcome == Outcome::kExhausted);
            },
            WithoutGil());
}

const Submodule area("dense", [](nb::module_& m) {
    m.def("limit_path",
          [](int widest) { return static_cast<int>(simd::limit_path(static_cast<simd::Path>(widest))); });
    nb::class_<IdleThreads>(m, "IdleThreads").def(nb::init<int>()).def("add", &IdleThreads::add);
    nb::class_<Problem>(m, "Problem")
        .def(nb::init<Index, bool>())
        .def("add_sets", add_sets, nb::arg(), nb::arg().none(), WithoutGil())
        .def("add_soft_sets", add_soft_sets)
        .def_rw("with_prices", &Problem::with_prices)
        .def_rw("with_weighed_picks", &Problem::with_weighed_picks)
        .def("set_costs", set_costs)
        .def("sort", &Problem::sort, WithoutGil());
    m.def("minimise", minimise_part, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
          nb::arg().none(), nb::arg(), WithoutGil());
    m.def("unimplied", unimplied);
    const nb::arg any;
    const auto or_none = nb::arg().none();
    m.def("settle", settle_batch, any, or_none, or_none, any, any, any, any, any, any, any, any, any);
    bind_listing(m);
});

}  // namespace witness::bindings::for_dense
