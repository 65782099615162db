/* A lone packet with AVX-512: masked loads and stores, and four of GHASH's products at once. */

#define ENGINE vaes
#define ENGINE_NEEDS (CPU_VAES | CPU_AVX512)
#define SERIAL_ENGINE vaes_wide
#define LANES 1
#define WIDTH 8
#define PRODUCT_LANES 4

#include "engine/hardware.h"

#include "mode/aes_modes.inc"
