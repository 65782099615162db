/* Vector types. A row is 128 bits of one message. A vector is VECTOR_LEN bytes, with a message in each lane. */
#ifndef HASH_SIMD_TYPES_H
#define HASH_SIMD_TYPES_H

#include "base/bytes.h"
#include "base/vector.h"

#define ROW_LEN 16
#define VECTOR_ROWS (VECTOR_LEN / ROW_LEN)

typedef u32x4 row32;
typedef uint32_t vector32 __attribute__((vector_size(VECTOR_LEN)));
typedef uint64_t vector64 __attribute__((vector_size(VECTOR_LEN)));

#define vector64_from(value) ((vector64){ 0 } + (value))
#define WORD_OP(name, x, ...) _Generic(x, uint32_t : word_##name, default : vector_##name)(x, __VA_ARGS__)

/* Stops the compiler from keeping a variable in registers, where it would do worse. */
#define IN_MEMORY(variable) __asm__("" : "+m"(variable))

#endif
