#include "simd/baseline.hpp"
#include "simd/path.hpp"

namespace witness::sweep {
using namespace simd::baseline;
}

#include "sweep/triple_loops.hpp"

const witness::sweep::TripleLoops& witness::sweep::triple_loops() {
    return WITNESS_FOR_PATH(kTripleLoops, kAvx2TripleLoops, kAvx512TripleLoops);
}
