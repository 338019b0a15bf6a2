/* runtime/openjdk/kernels/kernels.h: C functions for the library's heaviest inner loops.
 * Invariants:
 *  - A kernel takes its method's arguments, and reaches no safepoint.
 *  - The method's compiled code calls it first. If it refuses, it has changed nothing, and the
 *    method's own code runs. So that code throws what is to be thrown.
 *  - Only compiled code calls kernels, so they may use AVX2. They check for anything more. */
#pragma once

#include "compiler/runtime.h"
#include "openjdk/known.h"

#define KERNEL_REFUSED INT64_MIN

/* Nettle is opened when the JIT first compiles a use of it, so images have no such uses. */
typedef enum { NEEDS_NOTHING, NEEDS_NETTLE } KernelNeed;

/* A method that returns an object returns the last one among its arguments. With the kernels of
 * jars, it returns what is in the cell whose Address they give. The start of a descriptor may
 * follow a method's name. */
/* clang-format off */
#define KERNELS(X) /* function, class, method, need */ \
    X(aes_decrypt_block, AESCrypt, "implDecryptBlock", NOTHING) \
    X(aes_encrypt_block, AESCrypt, "implEncryptBlock", NOTHING) \
    X(aes_decrypt_each, ElectronicCodeBook, "implECBDecrypt", NOTHING) \
    X(aes_encrypt_each, ElectronicCodeBook, "implECBEncrypt", NOTHING) \
    X(aes_decrypt_chain, CipherBlockChaining, "implDecrypt", NOTHING) \
    X(aes_encrypt_chain, CipherBlockChaining, "implEncrypt", NOTHING) \
    X(aes_apply_counter, CounterMode, "implCrypt", NOTHING) \
    X(ghash_blocks, GHASH, "processBlocks", NOTHING) \
    X(base64_decode, Base64Decoder, "decodeBlock", NOTHING) \
    X(base64_encode, Base64Encoder, "encodeBlock", NOTHING) \
    X(big_multiply, BigInteger, "implMultiplyToLen", NOTHING) \
    X(big_square, BigInteger, "implSquareToLen", NOTHING) \
    X(big_montgomery_multiply, BigInteger, "implMontgomeryMultiply", NOTHING) \
    X(big_montgomery_square, BigInteger, "implMontgomerySquare", NOTHING) \
    X(crc32c_array, CRC32C, "updateBytes", NOTHING) \
    X(crc32c_memory, CRC32C, "updateDirectByteBuffer", NOTHING) \
    X(jar_find_buffer, Resource, "getByteBuffer", NOTHING) \
    X(jar_lacks_entry, ZipSource, "getEntryPos(L", NOTHING) \
    X(jar_read_directory, ZipSource, "initCEN", NOTHING) \
    X(jar_read_entry, JarFile, "getBytes", NOTHING) \
    X(jar_read_resource, Resource, "getBytes", NOTHING) \
    X(digest_blocks, DigestBase, "implCompressMultiBlock0", NETTLE) \
    X(md5_block, MD5, "implCompress0", NETTLE) \
    X(sha1_block, SHA, "implCompress0", NETTLE) \
    X(sha256_block, SHA2, "implCompress0", NETTLE) \
    X(sha512_block, SHA5, "implCompress0", NETTLE)
/* clang-format on */

/* kernels.c */
void kernel_note_class(Class *class); /* As the boot loader defines a known class. */

/* aes.c */
int64_t kernel_aes_decrypt_block(const Object *cipher, const Object *input, int32_t input_start,
                                 Object *output, int32_t output_start);
int64_t kernel_aes_encrypt_block(const Object *cipher, const Object *input, int32_t input_start,
                                 Object *output, int32_t output_start);
typedef int64_t CipherModeKernel(Object *mode, const Object *input, int32_t input_start,
                                 int32_t size, Object *output, int32_t output_start);
CipherModeKernel kernel_aes_decrypt_each, kernel_aes_encrypt_each;
CipherModeKernel kernel_aes_decrypt_chain, kernel_aes_encrypt_chain, kernel_aes_apply_counter;

/* ghash.c */
int64_t kernel_ghash_blocks(const Object *data, int32_t start, int32_t count, Object *state,
                            const Object *key);

/* base64.c */
typedef int64_t Base64Kernel(const Object *coder, const Object *input, int32_t start, int32_t end,
                             Object *output, int32_t output_start, bool is_url);
Base64Kernel kernel_base64_decode, kernel_base64_encode;

/* big_integer.c */
int64_t kernel_big_multiply(const Object *left, int32_t left_length, const Object *right,
                            int32_t right_length, Object *product);
int64_t kernel_big_square(const Object *value, int32_t length, Object *product,
                          int32_t product_length);
int64_t kernel_big_montgomery_multiply(const Object *left, const Object *right,
                                       const Object *modulus, int32_t length, uint64_t inverse,
                                       Object *product);
int64_t kernel_big_montgomery_square(const Object *value, const Object *modulus, int32_t length,
                                     uint64_t inverse, Object *product);

/* crc32c.c */
int64_t kernel_crc32c_array(uint32_t sum, const Object *array, int32_t start, int32_t end);
int64_t kernel_crc32c_memory(uint32_t sum, const uint8_t *base, int32_t start, int32_t end);

/* ../jar_index.c */
int64_t kernel_jar_find_buffer(const Object *resource);
int64_t kernel_jar_lacks_entry(const Object *source, const Object *name);
int64_t kernel_jar_read_directory(Object *source, int32_t known_count);
int64_t kernel_jar_read_entry(const Object *jar_file, const Object *entry);
int64_t kernel_jar_read_resource(const Object *resource);

/* digests.c */
bool kernel_open_nettle(void);
int64_t kernel_digest_blocks(Object *digest, const Object *data, int32_t start, int32_t last_start);
typedef int64_t DigestKernel(Object *digest, const Object *data, int32_t start);
DigestKernel kernel_md5_block, kernel_sha1_block, kernel_sha256_block, kernel_sha512_block;
