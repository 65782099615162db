/* The instruction sets that code may ask for. lib/meson.build gives each one its compiler flags. */
#ifndef BASE_CPU_H
#define BASE_CPU_H

enum cpu_feature {
	CPU_SSSE3 = 1 << 0,
	CPU_AESNI = 1 << 1, /* with PCLMUL and SSE4.1 */
	CPU_SHANI = 1 << 2, /* with SSE4.1 */
	CPU_AVX2 = 1 << 3, /* with BMI1 and BMI2 */
	CPU_AVX512 = 1 << 4, /* F, VL, BW and DQ, with CPU_AVX2 */
	CPU_VAES = 1 << 5, /* with VPCLMULQDQ, CPU_AESNI and CPU_AVX2 */
	CPU_NEON = 1 << 6,
	CPU_ARM_AES = 1 << 7, /* with PMULL */
	CPU_ARM_SHA2 = 1 << 8,
};

/* What this CPU and its kernel support. CPUID traps under a hypervisor, so only the registry asks, once. */
unsigned wsni_cpu_features(void);

#endif
