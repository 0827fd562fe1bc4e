// Which instruction set the vector kernels use.
//
// A kernel is written once, over the vector types that baseline.hpp, avx2.hpp and avx512.hpp each define. A
// file whose name ends in _avx2.cpp or _avx512.cpp is compiled for that set. Such a file must call no inline
// function that other files share, not even std::min: the linker might keep its copy for all of them.
#pragma once

#include <cstdint>

namespace witness::simd {

enum class Path : std::uint8_t { kBaseline, kAvx2, kAvx512 };

// The widest path that the processor, the operating system and this build support.
Path widest_path();

// The path that new searches take: the widest, unless `limit_path` has set a narrower one.
Path path_in_use();
Path limit_path(Path widest);

}  // namespace witness::simd

// The one of three tables of kernels that is for the path in use. Only x86 builds define the last two.
#ifdef WITNESS_X86
#define WITNESS_FOR_PATH(baseline, avx2, avx512)                             \
    (witness::simd::path_in_use() == witness::simd::Path::kAvx512 ? (avx512) \
     : witness::simd::path_in_use() == witness::simd::Path::kAvx2 ? (avx2)   \
                                                                  : (baseline))
#else
#define WITNESS_FOR_PATH(baseline, avx2, avx512) (baseline)
#endif
