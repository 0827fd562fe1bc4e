#include "simd/baseline.hpp"
#include "simd/path.hpp"

using namespace witness::simd::baseline;

#include "regular/loop_bodies.hpp"

namespace witness::regular {

const Loops& loops() { return WITNESS_FOR_PATH(kLoops, kAvx2Loops, kAvx512Loops); }

}  // namespace witness::regular
