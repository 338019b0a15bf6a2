/* runtime/interp/arithmetic.h: the arithmetic in which Java differs from C. */
#pragma once

#include "base/common.h"

#include <math.h>

/* The divisor is not zero. The overflowing quotient wraps, although the processor would trap. */
static inline int32_t divide_int(int32_t dividend, int32_t divisor) {
    return divisor == -1 ? -dividend : dividend / divisor;
}

static inline int64_t divide_long(int64_t dividend, int64_t divisor) {
    return divisor == -1 ? -dividend : dividend / divisor;
}

static inline int32_t remainder_int(int32_t dividend, int32_t divisor) {
    return divisor == -1 ? 0 : dividend % divisor;
}

static inline int64_t remainder_long(int64_t dividend, int64_t divisor) {
    return divisor == -1 ? 0 : dividend % divisor;
}

static inline int32_t saturate_to_int(double number) {
    if (LIKELY(fabs(number) < 0x1p31)) {
        return (int32_t)number;
    }
    if (isnan(number)) {
        return 0;
    }
    return number < 0 ? INT32_MIN : INT32_MAX;
}

static inline int64_t saturate_to_long(double number) {
    if (LIKELY(fabs(number) < 0x1p63)) {
        return (int64_t)number;
    }
    if (isnan(number)) {
        return 0;
    }
    return number < 0 ? INT64_MIN : INT64_MAX;
}

static inline int32_t compare_floating(double left, double right, int32_t if_unordered) {
    return isunordered(left, right) ? if_unordered : (left > right) - (left < right);
}
