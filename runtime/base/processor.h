/* runtime/base/processor.h: which vector instructions the VM uses. */
#pragma once

#include "base/options.h"

typedef enum { VECTORS_UNKNOWN, VECTORS_SSE2, VECTORS_AVX2, VECTORS_AVX512 } VectorLevel;

extern VectorLevel processor_vector_level;
VectorLevel processor_find_vector_level(void);

static inline VectorLevel processor_vectors(void) {
    VectorLevel level = __atomic_load_n(&processor_vector_level, __ATOMIC_RELAXED);
    return LIKELY(level != VECTORS_UNKNOWN) ? level : processor_find_vector_level();
}

/* With FMA, BMI and the instructions that count bits: all that compiled code needs. */
static inline bool processor_has_avx2(void) {
    return processor_vectors() >= VECTORS_AVX2;
}

/* That of Ice Lake and Zen 4. The first processors with AVX-512 slow down for it. */
static inline bool processor_has_avx512(void) {
    return processor_vectors() == VECTORS_AVX512 && options.avx_level >= AVX512_LEVEL;
}
