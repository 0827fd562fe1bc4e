#include <new>

#include "bindings/bindings.hpp"
#include "hunt.hpp"
#include "incidence.hpp"

namespace witness::bindings {
namespace {

using Integers = Array<std::int64_t>;

template <class T>
std::vector<T> copy_of(const Integers& values) {
    std::vector<T> copy(values.size());
    for (std::size_t place = 0; place < copy.size(); ++place)
        copy[place] = static_cast<T>(values.data()[place]);
    return copy;
}

void build(Incidence* self, const Integers& starts, const Integers& members, const Integers& costs,
           const Integers& demands) {
    new (self) Incidence({copy_of<std::int64_t>(starts), copy_of<std::int32_t>(members)},
                         copy_of<Cost>(costs), copy_of<std::int32_t>(demands));
}

}  // namespace

NB_MODULE(_core, core) {
    core.attr("STEP") = kStep;
    core.def("ignore_leaks", [] { nb::set_leak_warnings(false); });
    nb::class_<Hunt>(core, "Hunt")
        .def(nb::init<Cost, Cost, Hunt::Exchange, Hunt::Offer, Hunt::Prove>())
        .def("pause_after", [](Hunt& hunt, Work work) { hunt.pace.pause_after(work); })
        .def_prop_ro("unreported", [](const Hunt& hunt) { return hunt.pace.unreported(); })
        .def_prop_ro("nodes", [](const Hunt& hunt) { return hunt.nodes.load(); });
    nb::class_<Incidence>(core, "Incidence").def("__init__", build);
    for (const auto& [name, fill] : Submodule::all()) {
        nb::module_ submodule = core.def_submodule(name);
        fill(submodule);
    }
}

}  // namespace witness::bindings
