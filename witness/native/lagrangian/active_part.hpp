// The part of a node on which its relaxation turns: the columns whose reduced cost is near 0 or below, and
// the sets that their shares only just satisfy. With long sets that is a third of the incidences, and an
// ascent on it alone climbs as high. (Caprara, Fischetti and Toth keep such a set of columns.)
//
// Leaving something out can only make the advice worse, and the next node takes it in if it has come to
// matter.
#pragma once

#include "lagrangian/node.hpp"
#include "lagrangian/slices.hpp"

namespace witness::lagrangian {

class ActivePart {
  public:
    static constexpr std::int32_t kOutside = -1;

    void take_all(const Node& node);
    // The column that is branched on is always in it, and so are its sets.
    void take_around(const Node& node, std::int32_t column);

    [[nodiscard]] std::int64_t extent() const { return by_column.extent() + by_set.extent(); }

    Slices by_column, by_set;  // each lists places in the other, padded with the place after the last
    std::vector<std::int32_t> columns, sets;  // their numbers in the node, in the order of the lists
    std::vector<std::int32_t> list_of_set;    // for each of the node's sets
    std::vector<float> lacks;  // the hits that the shares leave each of the node's sets short of

  private:
    void choose_columns(const Node& node, std::int32_t column);
    void choose_sets(const Node& node, std::int32_t column);
    void lay_out(const Node& node);

    std::vector<std::int32_t> members_, degrees_, sizes_;
};

}  // namespace witness::lagrangian
