/* GCM's hash, computed as POLYVAL on reversed blocks, as in appendix A of RFC 8452. */
#include "openjdk/kernels/kernels.h"

#include <immintrin.h>
#include <sys/platform/x86.h>

#define BLOCK 16
#define LANES 8 /* Blocks that share a reduction. */
#define POLYNOMIAL_TOP ((int64_t)0xc200000000000000)

typedef struct {
    __m128i low;
    __m128i middle;
    __m128i high;
} Product;

static __m128i swap_halves(__m128i value) {
    return _mm_shuffle_epi32(value, 0x4e);
}

static inline void add_product(Product *sum, __m128i left, __m128i right) {
    sum->low ^= _mm_clmulepi64_si128(left, right, 0x00);
    sum->middle ^=
        _mm_clmulepi64_si128(left, right, 0x01) ^ _mm_clmulepi64_si128(left, right, 0x10);
    sum->high ^= _mm_clmulepi64_si128(left, right, 0x11);
}

/* Divides by x^64 in the field. */
static __m128i fold(__m128i value) {
    return swap_halves(value) ^ _mm_clmulepi64_si128(value, _mm_set_epi64x(0, POLYNOMIAL_TOP), 0);
}

static __m128i reduce(Product product) {
    return fold(fold(product.low) ^ product.middle) ^ product.high;
}

static __m128i multiply(__m128i left, __m128i right) {
    Product product = {0};
    add_product(&product, left, right);
    return reduce(product);
}

static __m128i times_x(uint64_t high, uint64_t low) {
    int64_t carry = -(int64_t)(high >> 63);
    return _mm_set_epi64x((int64_t)(high << 1 | low >> 63) ^ (carry & POLYNOMIAL_TOP),
                          (int64_t)(low << 1) ^ (carry & 1));
}

static __m128i load_reversed(const uint8_t *bytes) {
    return _mm_shuffle_epi8(_mm_loadu_si128((const void *)bytes),
                            _mm_setr_epi8(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0));
}

static __m128i hash_lanes(__m128i hash, __m128i key, const uint8_t *next, int32_t groups) {
    __m128i powers[LANES] = {key};
    for (int i = 1; i < LANES; i++) {
        powers[i] = multiply(powers[i / 2], powers[(i - 1) / 2]);
    }
    for (; groups > 0; groups--, next += (size_t)LANES * BLOCK) {
        Product sum = {0};
        for (size_t i = LANES - 1; i > 0; i--) {
            add_product(&sum, load_reversed(next + i * BLOCK), powers[LANES - 1 - i]);
        }
        add_product(&sum, hash ^ load_reversed(next), powers[LANES - 1]);
        hash = reduce(sum);
    }
    return hash;
}

int64_t kernel_ghash_blocks(const Object *data, int32_t start, int32_t count, Object *state,
                            const Object *key) {
    if (!CPU_FEATURE_ACTIVE(PCLMULQDQ) || count < 0 || count > INT32_MAX / BLOCK ||
        !leaf_has_range(data, start, count * BLOCK, 1) || !leaf_has_range(state, 0, 1, BLOCK) ||
        !leaf_has_range(key, 0, 1, BLOCK)) {
        return KERNEL_REFUSED;
    }
    const uint64_t *halves = array_data(key);
    __m128i factor = times_x(halves[0], halves[1]);
    __m128i hash = swap_halves(_mm_loadu_si128(array_data(state)));
    const uint8_t *bytes = (uint8_t *)array_data(data) + start;
    if (count >= LANES) {
        hash = hash_lanes(hash, factor, bytes, count / LANES);
    }
    for (size_t i = count - count % LANES; i < (size_t)count; i++) {
        hash = multiply(hash ^ load_reversed(bytes + i * BLOCK), factor);
    }
    _mm_storeu_si128(array_data(state), swap_halves(hash));
    return 0;
}
