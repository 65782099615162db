#include <cpuid.h>

#include "base/cpu.h"

#define HAS __builtin_cpu_supports

unsigned wsni_cpu_features(void)
{
	unsigned eax, ebx = 0, ecx = 0, edx, features = 0;

	/* The builtins also ask whether the kernel saves the wide registers, but clang's lack SHA and VAES. */
	__builtin_cpu_init();
	__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx);
	if (HAS("ssse3"))
		features |= CPU_SSSE3;
	if (HAS("sse4.1") && HAS("aes") && HAS("pclmul"))
		features |= CPU_AESNI;
	if (HAS("sse4.1") && (ebx & bit_SHA))
		features |= CPU_SHANI;
	if (!(HAS("avx2") && HAS("bmi") && HAS("bmi2")))
		return features;
	features |= CPU_AVX2;
	if (HAS("avx512f") && HAS("avx512vl") && HAS("avx512bw") && HAS("avx512dq"))
		features |= CPU_AVX512;
	if ((features & CPU_AESNI) && (ecx & bit_VAES) && (ecx & bit_VPCLMULQDQ))
		features |= CPU_VAES;
	return features;
}
