#include "simd/baseline.hpp"
#include "simd/path.hpp"

using namespace witness::simd::baseline;

#include "panels/kernel_bodies.hpp"

namespace witness::panels {

const Kernels& kernels() { return WITNESS_FOR_PATH(kKernels, kAvx2Kernels, kAvx512Kernels); }

}  // namespace witness::panels
