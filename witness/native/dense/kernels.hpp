// The search's loops over many sets, compiled once for each instruction set. Every path computes the same, so
// that a search visits the same nodes on every machine. Only plain data crosses this boundary.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/path.hpp"

namespace witness::dense {

using Word = std::uint64_t;
using Index = std::ptrdiff_t;

inline constexpr Index kNone = -1;
inline constexpr Index kPadding = 48;  // the entries that a kernel may touch beyond the end of an array

// Sets of columns, word × set, so that a vector holds the same word of adjacent sets. Word w of set i is
// data[w * stride + i]. If they are numbered, a further word holds the hits that a set needs, or its weight.
struct Rows {
    Word* data;
    Index stride, words, count;
    bool numbered;
};

enum class Kind : std::uint8_t { kHard, kSoft };

inline constexpr Index kMostPlanes = 32;

// A packed table, as in Python's `CoverBatch`.
struct Table {
    const Word* planes;
    const Word* known;           // null if every cell is
    const std::int64_t* groups;  // null if each row is alone in its own
    Index depth, words, rows;
};

inline constexpr Index kBlock = 64;   // the sets that the test for three picks transposes
inline constexpr Index kListed = 16;  // and those of them whose columns it lists
inline constexpr Index kMostPairs = 1024, kMostFirsts = 64;

// Words, with their halves in two arrays.
struct Split {
    std::uint32_t *low, *high;
};

// The memory of the test for three picks; kernels/block.hpp says what it means.
struct Block {
    Split missed;             // 64 × words
    Split packed;             // 64 × words + kPadding
    Split lists;              // (kListed + 1) × (64 × words + kPadding)
    Split pairs;              // kMostPairs + 64 × words + kPadding
    std::uint32_t* marks;     // as many
    std::uint32_t* sizes;     // kListed
    Index columns, others;    // that are packed; and of those, the ones that are not first columns
    std::uint32_t with_high;  // a bit for each list that has its high halves
    Index longest, list_length, firsts;
    std::int64_t nodes, work;
};

inline constexpr Index kChunk = 64;  // the entries of `Misses` that are tried together

// The sets that each column misses, in blocks of 32: first hard sets, and then the heaviest soft ones. An
// *entry* is a column if two picks are left, and a pair of columns if three are. The pair of the places
// b > c is entry b (b − 1) / 2 + c, so the entries of the first so many places are a prefix.
struct Misses {
    const std::int32_t* columns;  // for each place
    std::uint32_t* of_columns;    // block × place
    std::uint32_t* of_entries;    // block × entry; the same array if two picks are left
    std::uint32_t* weights;       // for each block, a byte for each 8 sets, which none of them is below
    std::uint32_t* scratch;       // 128 × words
    Index places, place_stride, entry_stride;
    Index hard_blocks, blocks;
    std::uint32_t slack;  // in the unit of the weights, and below 2^30
};

struct Kernels {
    // Append to `to` the sets from row `begin` on that stay open after one column, or after a set of them,
    // until it holds `wanted`. They return the row at which to go on.
    Index (*after_column)(const Rows& from, Index begin, Index column, Kind kind, Rows& to, Index wanted);
    Index (*after_columns)(const Rows& from, Index begin, const Word* columns, Kind kind, Rows& to,
                           Index wanted);
    // Drops the sets from row `begin` on that hold the set `own` of a list, which may be the same one.
    void (*drop_supersets)(Rows& sets, Index begin, const Rows& list, Index own);
    // Counts each set's allowed columns, and returns the first hard set with the fewest to spare.
    Index (*measure)(const Rows& sets, const Word* allowed, Word* sizes);
    // Keeps the columns that lie in every set that needs at least so many hits.
    void (*intersect)(const Rows& sets, Index hits, Word* columns);
    // Adds to `used` each set of `least` to `most` allowed columns that is disjoint from it, and counts them.
    Index (*pack)(const Rows& sets, const Word* sizes, Word least, Word most, const Word* allowed,
                  Word* used);
    // For each of the columns, the weight of the sets that hold it. Other scores are left undefined.
    void (*weigh)(const Rows& sets, const Word* weights, const Word* columns, Word* scores);
    // The differences of some of a table's rows from its row `own`, within the usable columns, and their
    // sizes. A row of the same group gets the size 0.
    void (*cut)(const Table& table, Index own, const Word* usable, Index begin, const Rows& to, Word* sizes);
    // Lists the rows whose size is at most `most`, in order, and counts them.
    Index (*list_small)(const Word* sizes, Index count, Word most, Word* rows);
    // Those of some columns in one word that, with at most one allowed column, hit all the sets.
    Word (*with_one_more)(const Rows& sets, Index word, Word columns, const Word* allowed);
    // `sizes` must be the sets' counts of allowed columns, and `todo` some of those columns.
    void (*prepare_block)(const Rows& sets, const Word* allowed, const Word* todo, const Word* sizes,
                          Block& block);
    // Takes hopeless columns off `todo` and `allowed`, lowest first. It stops at one with which two more may
    // hit all the sets, and returns that; or after a while, with kNone.
    Index (*with_two_more)(const Rows& sets, Word* allowed, Word* todo, Block& block);
    // For every column, the sum of the prices of the sets that hold it. The sums must fit.
    void (*add_up)(const Rows& sets, const std::uint32_t* prices, std::uint32_t* sums);
    // Fills as many blocks as the sets take, from one on.
    void (*tabulate)(const Rows& sets, Index block, const Misses& misses);
    // Finds the next chunk, from entry `first` on and below `end`, with entries that may be a solution
    // together with the column at a place. Returns a bit for each such entry, or 0 if there is no such chunk.
    Word (*light_entries)(const Misses& misses, Index place, Index& first, Index end);
    // Takes off `room` the weight of the sets from row `begin` on that three columns miss, or the number of
    // such hard sets. It stops soon after `room` is negative, and returns the row at which to go on.
    Index (*charge_missed)(const Rows& sets, Index begin, const Index* three, Kind kind, std::int64_t& room);
};

extern const Kernels kBaselineKernels, kAvx2Kernels, kAvx512Kernels;

// The kernels that new searches take.
const Kernels& kernels();

}  // namespace witness::dense
