/* BigInteger's products. Its words have 32 bits, the highest first; limbs here have 64, the lowest
 * first, which takes a quarter of the multiplications. */
#include "openjdk/kernels/kernels.h"

#include <string.h>

/* The library's own limit for Montgomery products. Other long ones it splits up, unless the other
 * factor is short. */
#define MAX_LIMBS 256
#define MAX_LONG_LIMBS 512

typedef uint64_t Limb;
typedef unsigned __int128 Wide;

static size_t limbs_for(int32_t length) {
    return ((size_t)length + 1) / 2;
}

static bool has_words(const Object *array, int32_t length) {
    return length > 0 && leaf_has_range(array, 0, length, sizeof(uint32_t));
}

static const uint32_t *words_of(const Object *array) {
    return array_data(array);
}

static void read_limbs(Limb *limbs, const uint32_t *words, int32_t length) {
    for (size_t i = 0; i < limbs_for(length); i++) {
        size_t last = (size_t)length - 1 - 2 * i;
        limbs[i] = (last == 0 ? 0 : (Limb)words[last - 1] << 32) | words[last];
    }
}

static void write_limbs(uint32_t *words, int32_t length, const Limb *limbs) {
    for (int32_t i = 0; i < length; i++) {
        memcpy(&words[length - 1 - i], (const uint32_t *)limbs + i, sizeof(uint32_t));
    }
}

/* Adds the product to as many limbs of the sum, and returns the carry. */
static inline Limb add_multiple(Limb *sum, const Limb *limbs, size_t count, Limb factor) {
    Limb carry = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        Wide product = (Wide)limbs[i] * factor;
        Limb low = (Limb)product;
        Limb high = (Limb)(product >> 64);
        high += __builtin_add_overflow(low, sum[i], &low);
        high += __builtin_add_overflow(low, carry, &low);
        sum[i] = low;
        carry = high;
    }
    return carry;
}

static void multiply(Limb *product, const Limb *left, size_t left_count, const Limb *right,
                     size_t right_count) {
    memset(product, 0, left_count * sizeof(Limb));
    for (size_t i = 0; i < right_count; i++) {
        product[left_count + i] = add_multiple(product + i, left, left_count, right[i]);
    }
}

/* Twice the products of different limbs, and then the squares of each. */
static void square(Limb *product, const Limb *limbs, size_t count) {
    memset(product, 0, count * sizeof(Limb));
    for (size_t i = 0; i < count; i++) {
        product[count + i] =
            add_multiple(product + 2 * i + 1, limbs + i + 1, count - i - 1, limbs[i]);
    }
    Wide carry = 0;
    for (size_t i = 0; i < count; i++) {
        Wide diagonal = (Wide)limbs[i] * limbs[i];
        carry += (Wide)product[2 * i] * 2 + (Limb)diagonal;
        product[2 * i] = (Limb)carry;
        carry = (carry >> 64) + (Wide)product[2 * i + 1] * 2 + (Limb)(diagonal >> 64);
        product[2 * i + 1] = (Limb)carry;
        carry >>= 64;
    }
}

int64_t kernel_big_multiply(const Object *left, int32_t left_length, const Object *right,
                            int32_t right_length, Object *product) {
    if (left_length < right_length) {
        return kernel_big_multiply(right, right_length, left, left_length, product);
    }
    if (!has_words(left, left_length) || !has_words(right, right_length) ||
        limbs_for(left_length) > MAX_LONG_LIMBS || limbs_for(right_length) > MAX_LIMBS ||
        !has_words(product, left_length + right_length)) {
        return KERNEL_REFUSED;
    }
    Limb longer[MAX_LONG_LIMBS];
    Limb shorter[MAX_LIMBS];
    Limb result[MAX_LONG_LIMBS + MAX_LIMBS];
    read_limbs(longer, words_of(left), left_length);
    read_limbs(shorter, words_of(right), right_length);
    multiply(result, longer, limbs_for(left_length), shorter, limbs_for(right_length));
    write_limbs(array_data(product), left_length + right_length, result);
    return 0;
}

int64_t kernel_big_square(const Object *value, int32_t length, Object *product,
                          int32_t product_length) {
    if (!has_words(value, length) || limbs_for(length) > MAX_LIMBS ||
        product_length != 2 * length || !has_words(product, product_length)) {
        return KERNEL_REFUSED;
    }
    Limb limbs[MAX_LIMBS];
    Limb result[2 * MAX_LIMBS];
    read_limbs(limbs, words_of(value), length);
    square(result, limbs, limbs_for(length));
    write_limbs(array_data(product), product_length, result);
    return 0;
}

/* Returns the borrow. */
static Limb subtract(Limb *difference, const Limb *left, const Limb *right, size_t count) {
    Limb borrow = 0;
    for (size_t i = 0; i < count; i++) {
        Wide wide = (Wide)left[i] - right[i] - borrow;
        difference[i] = (Limb)wide;
        borrow = (Limb)(wide >> 64) & 1;
    }
    return borrow;
}

/* Both factors were below the modulus, so one subtraction is enough. No branch tells whether it was
 * needed, as the exponent may be a key. */
static void montgomery_reduce(Limb *product, const Limb *modulus, size_t count, Limb inverse) {
    Limb overflow = 0;
    for (size_t i = 0; i < count; i++) {
        Wide top = (Wide)add_multiple(product + i, modulus, count, product[i] * inverse) +
                   product[count + i] + overflow;
        product[count + i] = (Limb)top;
        overflow = (Limb)(top >> 64);
    }
    Limb was_below = overflow - subtract(product, product + count, modulus, count);
    for (size_t i = 0; i < count; i++) {
        product[i] = (product[count + i] & was_below) | (product[i] & ~was_below);
    }
}

int64_t kernel_big_montgomery_multiply(const Object *left, const Object *right,
                                       const Object *modulus, int32_t length, uint64_t inverse,
                                       Object *product) {
    size_t count = limbs_for(length);
    if (length % 2 != 0 || count > MAX_LIMBS || !has_words(left, length) ||
        !has_words(right, length) || !has_words(modulus, length) || !has_words(product, length)) {
        return KERNEL_REFUSED;
    }
    Limb first[MAX_LIMBS];
    Limb second[MAX_LIMBS];
    Limb result[2 * MAX_LIMBS];
    read_limbs(first, words_of(left), length);
    if (left == right) {
        square(result, first, count);
    } else {
        read_limbs(second, words_of(right), length);
        multiply(result, first, count, second, count);
    }
    read_limbs(second, words_of(modulus), length);
    montgomery_reduce(result, second, count, inverse);
    write_limbs(array_data(product), length, result);
    return 0;
}

int64_t kernel_big_montgomery_square(const Object *value, const Object *modulus, int32_t length,
                                     uint64_t inverse, Object *product) {
    return kernel_big_montgomery_multiply(value, value, modulus, length, inverse, product);
}
