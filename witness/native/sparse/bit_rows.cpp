#include "sparse/bit_rows.hpp"

#include <algorithm>
#include <array>

namespace witness::sparse {

namespace {

using Square = std::array<Word, 64>;

template <int Half>
void swap_quadrants(Square& square, Word mask) {
    for (int top = 0; top < 64; top += 2 * Half) {
        for (int upper = top; upper < top + Half; ++upper) {
            const Word moved = ((square[upper] >> Half) ^ square[upper + Half]) & mask;
            square[upper] ^= moved << Half;
            square[upper + Half] ^= moved;
        }
    }
}

void transpose_square(Square& square) {
    swap_quadrants<32>(square, 0x00000000FFFFFFFF);
    swap_quadrants<16>(square, 0x0000FFFF0000FFFF);
    swap_quadrants<8>(square, 0x00FF00FF00FF00FF);
    swap_quadrants<4>(square, 0x0F0F0F0F0F0F0F0F);
    swap_quadrants<2>(square, 0x3333333333333333);
    swap_quadrants<1>(square, 0x5555555555555555);
}

bool lies_within(const Word* inner, const Word* outer, std::size_t words) {
    return std::equal(inner, inner + words, outer, [](Word in, Word out) { return (in & ~out) == 0; });
}

constexpr std::size_t kSketchesAtOnce = 16;

// Whether any of so many sketches lies within `outer`. Without comparisons, SSE2 can take two at a time.
bool any_within(const Word* sketches, Word outer) {
    Word found = 0;
    for (std::size_t place = 0; place < kSketchesAtOnce; ++place) {
        const Word outside = sketches[place] & ~outer;
        found |= (outside - 1) & ~outside;  // the top bit is set only if nothing is outside
    }
    return (found >> 63) != 0;
}

}  // namespace

std::vector<Word> transpose(std::span<const Word> rows, std::size_t words, std::size_t columns) {
    const std::size_t count = rows.size() / words, blocks = std::max<std::size_t>(1, (count + 63) / 64);
    std::vector<Word> by_column(columns * blocks);
    for (std::size_t first = 0; first < count; first += 64) {
        for (std::size_t left = 0; left < columns; left += 64) {
            Square square{};
            for (std::size_t row = first; row < std::min(count, first + 64); ++row) {
                square[row - first] = rows[row * words + left / 64];
            }
            transpose_square(square);
            for (std::size_t column = left; column < std::min(columns, left + 64); ++column) {
                by_column[column * blocks + first / 64] = square[column - left];
            }
        }
    }
    return by_column;
}

// The OR of a row's words is a sketch that settles most comparisons.
std::vector<std::int64_t> sift(std::span<const Word> rows, std::size_t words,
                               std::span<const std::int64_t> order, std::span<const std::int64_t> merits,
                               bool keep_small, std::size_t most_rivals) {
    std::vector<std::int64_t> kept;
    std::vector<Word> sketches;
    for (const std::int64_t row : order) {
        const Word* own = &rows[row * words];
        Word sketch = 0;
        for (std::size_t word = 0; word < words; ++word) sketch |= own[word];
        sketch = keep_small ? sketch : ~sketch;
        bool dominated = false;
        for (std::size_t first = 0; first < sketches.size() && !dominated; first += kSketchesAtOnce) {
            const std::size_t end = std::min(first + kSketchesAtOnce, sketches.size());
            if (end - first == kSketchesAtOnce && !any_within(&sketches[first], sketch)) continue;
            for (std::size_t place = first; place < end && !dominated; ++place) {
                if ((sketches[place] & ~sketch) != 0 || merits[kept[place]] < merits[row]) continue;
                const Word* rival = &rows[kept[place] * words];
                dominated = keep_small ? lies_within(rival, own, words) : lies_within(own, rival, words);
            }
        }
        if (dominated) continue;
        kept.push_back(row);
        if (sketches.size() < most_rivals) sketches.push_back(sketch);
    }
    return kept;
}

}  // namespace witness::sparse
