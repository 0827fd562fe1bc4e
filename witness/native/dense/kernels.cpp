#include "dense/kernels.hpp"

const witness::dense::Kernels& witness::dense::kernels() {
    return WITNESS_FOR_PATH(kBaselineKernels, kAvx2Kernels, kAvx512Kernels);
}
