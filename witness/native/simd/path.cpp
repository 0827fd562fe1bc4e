#include "simd/path.hpp"

#include <algorithm>
#include <atomic>

namespace witness::simd {
namespace {

std::atomic<Path>& chosen_path() {
    static std::atomic<Path> chosen = widest_path();
    return chosen;
}

}  // namespace

Path path_in_use() { return chosen_path(); }

Path limit_path(Path widest) { return chosen_path() = std::min(widest, widest_path()); }

}  // namespace witness::simd

#ifndef WITNESS_X86

witness::simd::Path witness::simd::widest_path() { return Path::kBaseline; }

#else

#include <array>
#include <initializer_list>
#ifdef _MSC_VER
#include <immintrin.h>
#include <intrin.h>
#else
#include <cpuid.h>
#endif

namespace witness::simd {
namespace {

struct Registers {
    unsigned a = 0, b = 0, c = 0, d = 0;
};

// Some compilers' own feature tests miss extensions that the processor has, so it is asked directly.
Registers cpuid(unsigned leaf) {
#ifdef _MSC_VER
    std::array<int, 4> got{};
    __cpuidex(got.data(), static_cast<int>(leaf), 0);
    return {unsigned(got[0]), unsigned(got[1]), unsigned(got[2]), unsigned(got[3])};
#else
    Registers got;
    __cpuid_count(leaf, 0, got.a, got.b, got.c, got.d);
    return got;
#endif
}

// The kinds of register that the operating system saves.
unsigned saved_state() {
#ifdef _MSC_VER
    return static_cast<unsigned>(_xgetbv(0));
#else
    Registers got;
    __asm__ volatile("xgetbv" : "=a"(got.a), "=d"(got.d) : "c"(0));
    return got.a;
#endif
}

bool has(unsigned flags, std::initializer_list<int> bits) {
    unsigned wanted = 0;
    for (const int bit : bits) wanted |= 1U << bit;
    return (flags & wanted) == wanted;
}

constexpr int kFma = 12, kPopcnt = 23, kOsxsave = 27, kAvx = 28;
constexpr int kBmi = 3, kAvx2 = 5, kBmi2 = 8, kF = 16, kDq = 17, kCd = 28, kBw = 30, kVl = 31;
constexpr int kVnni = 11, kBitalg = 12, kVpopcntdq = 14;

}  // namespace

Path widest_path() {
    if (cpuid(0).a < 7 || !has(cpuid(1).c, {kFma, kPopcnt, kOsxsave, kAvx})) return Path::kBaseline;
    const Registers features = cpuid(7);
    if (!has(saved_state(), {1, 2}) || !has(features.b, {kBmi, kAvx2, kBmi2})) return Path::kBaseline;
    const bool wide =
        has(features.b, {kF, kDq, kCd, kBw, kVl}) && has(features.c, {kVnni, kBitalg, kVpopcntdq});
    return wide && has(saved_state(), {5, 6, 7}) ? Path::kAvx512 : Path::kAvx2;
}

}  // namespace witness::simd

#endif
