#include "base/copy.h"

#include "base/processor.h"

/* Pieces of that size, with aligned stores between the two ends, which go last as they overlap. */
#define COPY_IN_PIECES(bytes, to, from, size)                                                      \
    do {                                                                                           \
        typedef uint8_t Piece __attribute__((vector_size(bytes), aligned(1)));                     \
        Piece first = *(const Piece *)(from);                                                      \
        Piece last = *(const Piece *)((from) + (size) - (bytes));                                  \
        ptrdiff_t low = (bytes) - (ptrdiff_t)((uintptr_t)(to) % (bytes));                          \
        ptrdiff_t high = low + ((ptrdiff_t)(size)-low) / (bytes) * (bytes);                        \
        bool goes_up = (uintptr_t)(to) - (uintptr_t)(from) >= (size);                              \
        ptrdiff_t at = goes_up ? low : high - (bytes);                                             \
        for (ptrdiff_t left = high - low; left > 0; left -= (bytes)) {                             \
            *(volatile Piece *)((to) + at) = *(const Piece *)((from) + at);                        \
            at += goes_up ? (bytes) : -(bytes);                                                    \
        }                                                                                          \
        *(Piece *)(to) = first;                                                                    \
        *(Piece *)((to) + (size) - (bytes)) = last;                                                \
    } while (0)

__attribute__((target("avx512f"))) static void copy_with_avx512(uint8_t *to, const uint8_t *from,
                                                                size_t size) {
    COPY_IN_PIECES(64, to, from, size);
}

__attribute__((target("avx2"))) static void copy_with_avx2(uint8_t *to, const uint8_t *from,
                                                           size_t size) {
    COPY_IN_PIECES(32, to, from, size);
}

void copy_many_words(void *to, const void *from, size_t size) {
    if (processor_has_avx512()) {
        copy_with_avx512(to, from, size);
    } else if (processor_has_avx2()) {
        copy_with_avx2(to, from, size);
    } else {
        COPY_IN_PIECES(16, (uint8_t *)to, (const uint8_t *)from, size);
    }
}
