#include "base/processor.h"

#include <sys/platform/x86.h>

VectorLevel processor_vector_level;

static bool has_avx2(void) {
    return CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(FMA) && CPU_FEATURE_ACTIVE(BMI1) &&
           CPU_FEATURE_ACTIVE(BMI2) && CPU_FEATURE_ACTIVE(LZCNT) && CPU_FEATURE_ACTIVE(POPCNT);
}

static bool has_avx512(void) {
    return CPU_FEATURE_ACTIVE(AVX512BW) && CPU_FEATURE_ACTIVE(AVX512DQ) &&
           CPU_FEATURE_ACTIVE(AVX512VL) && CPU_FEATURE_ACTIVE(AVX512_VPOPCNTDQ) &&
           CPU_FEATURE_ACTIVE(AVX512_VBMI) && CPU_FEATURE_ACTIVE(AVX512_VBMI2);
}

VectorLevel processor_find_vector_level(void) {
    VectorLevel level = !has_avx2() ? VECTORS_SSE2 : has_avx512() ? VECTORS_AVX512 : VECTORS_AVX2;
    __atomic_store_n(&processor_vector_level, level, __ATOMIC_RELAXED);
    return level;
}
