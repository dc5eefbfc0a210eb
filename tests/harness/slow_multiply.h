/* Included before the witnesses, it makes their multiply take two cycles more. */
#pragma once

#include "workloads/arch/arch.h"

static inline __attribute__((always_inline)) unsigned long slow_multiply(unsigned long product,
                                                                         unsigned long factor)
{
    ARCH_MULTIPLY(product, factor);
    ARCH_ADD(product, factor);
    ARCH_ADD(product, factor);
    return product;
}

#undef ARCH_MULTIPLY
#define ARCH_MULTIPLY(product, factor) ((product) = slow_multiply(product, factor))
