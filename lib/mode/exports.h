/* What engines export: one algorithm for each mode, still without a cipher's name or key sizes. */
#ifndef MODE_EXPORTS_H
#define MODE_EXPORTS_H

/* X(engine, mode, kind) for the modes that run over any block cipher, over AES, and over Curupira. */
#define COMMON_MODES(X, engine) \
	X(engine, eax, aead) X(engine, cmac, mac) X(engine, ecb, cipher) X(engine, ctr, cipher) X(engine, cbc, cipher)
#define AES_MODES(X, engine) \
	X(engine, ccm, aead) \
	X(engine, ocb, aead) \
	X(engine, gcm, aead) COMMON_MODES(X, engine) X(engine, gmac, mac) X(engine, ccm_riot, aead) X(engine, scm, aead)
#define CURUPIRA_MODES(X, engine) X(engine, lettersoup, aead) X(engine, ocb, aead) X(engine, marvin, mac)

#endif
