#include "timing/impl.h"

const struct impl impl_openssl = {
	.name = "openssl",
	.missing = "this build has no OpenSSL; install libssl-dev (3.0 or later) and configure with -Dopenssl=enabled",
};
