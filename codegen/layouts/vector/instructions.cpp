// All that the vector layout needs of an instruction set. There is no gather, since many CPUs run those slowly,
// and no blend, since GCC 12 miscompiles AVX2's under -funsigned-char.
#include "codegen/layouts/vector/vector.hpp"

namespace sapwood::codegen {

std::string_view vector_instructions() {
  return R"(
#define @@_EACH_OF_FOUR(statement) \
  { const size_t i = 0; statement; } { const size_t i = 1; statement; } \
  { const size_t i = 2; statement; } { const size_t i = 3; statement; }

/* Vectors of int8_t, and these operations on each element:
 *   split(words, out)   out[k] is byte k of each word     pick(table, i)   table[i], for i from 0 to 15
 *   repeat(word)        from a word of four equal bytes   above(a, b)      a > b ? -1 : 0
 *   plus, both, least   a + b, a & b and the minimum      minus(a, b)      a - b, held within -128 and 127
 * fetch(p) starts to bring p into the second-level cache. */
#if defined(__AVX512BW__)
#include <immintrin.h>
#define @@_PARTS 1
#define @@_EACH_PART(statement) { const size_t i = 0; statement; }
typedef __m512i @_bytes_t;
@@_INLINE void @_fetch(const char *p) { _mm_prefetch(p, _MM_HINT_T1); }
@@_INLINE __m512i @_pick(const int8_t *table, __m512i i) {
  const __m128i sixteen = _mm_loadu_si128((const __m128i *)(const void *)table);
  return _mm512_shuffle_epi8(_mm512_maskz_broadcast_i32x4(0xFFFF, sixteen), i);
}
@@_INLINE void @_split(const int32_t *words, __m512i *out) {
  static const int32_t order[16] = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
  const __m512i by_byte = _mm512_set4_epi32(0x0F0B0703, 0x0E0A0602, 0x0D090501, 0x0C080400);
  __m512i in[4];
  @@_EACH_OF_FOUR(in[i] = _mm512_shuffle_epi8(_mm512_loadu_si512(words + 16 * i), by_byte))
  for (int pass = 0; pass < 2; ++pass) {
    out[0] = _mm512_maskz_unpacklo_epi32(0xFFFF, in[0], in[2]);
    out[1] = _mm512_maskz_unpackhi_epi32(0xFFFF, in[0], in[2]);
    out[2] = _mm512_maskz_unpacklo_epi32(0xFFFF, in[1], in[3]);
    out[3] = _mm512_maskz_unpackhi_epi32(0xFFFF, in[1], in[3]);
    @@_EACH_OF_FOUR(in[i] = out[i])
  }
  @@_EACH_OF_FOUR(out[i] = _mm512_maskz_permutexvar_epi32(0xFFFF, _mm512_loadu_si512(order), in[i]))
}
@@_INLINE __m512i @_repeat(uint32_t word) { return _mm512_set1_epi32((int32_t)word); }
@@_INLINE __m512i @_plus(__m512i a, __m512i b) { return _mm512_add_epi8(a, b); }
@@_INLINE __m512i @_minus(__m512i a, __m512i b) { return _mm512_subs_epi8(a, b); }
@@_INLINE __m512i @_above(__m512i a, __m512i b) { return _mm512_movm_epi8(_mm512_cmpgt_epi8_mask(a, b)); }
@@_INLINE __m512i @_both(__m512i a, __m512i b) { return _mm512_and_si512(a, b); }
@@_INLINE __m512i @_least(__m512i a, __m512i b) { return _mm512_min_epi8(a, b); }
#elif defined(__AVX2__)
#include <immintrin.h>
#define @@_PARTS 2
#define @@_EACH_PART(statement) { const size_t i = 0; statement; } { const size_t i = 1; statement; }
typedef __m256i @_bytes_t;
@@_INLINE void @_fetch(const char *p) { _mm_prefetch(p, _MM_HINT_T1); }
@@_INLINE __m128i @_load(const void *p) { return _mm_loadu_si128((const __m128i *)p); }
@@_INLINE __m256i @_pick(const int8_t *table, __m256i i) {
  return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(@_load(table)), i);
}
@@_INLINE void @_split(const int32_t *words, __m256i *out) {
  const __m256i by_byte = _mm256_broadcastsi128_si256(_mm_set_epi32(0x0F0B0703, 0x0E0A0602, 0x0D090501, 0x0C080400));
  __m256i in[4];
  @@_EACH_OF_FOUR(in[i] = _mm256_set_m128i(@_load(words + 16 + 4 * i), @_load(words + 4 * i)))
  @@_EACH_OF_FOUR(in[i] = _mm256_shuffle_epi8(in[i], by_byte))
  const __m256i low01 = _mm256_unpacklo_epi32(in[0], in[1]), high01 = _mm256_unpackhi_epi32(in[0], in[1]);
  const __m256i low23 = _mm256_unpacklo_epi32(in[2], in[3]), high23 = _mm256_unpackhi_epi32(in[2], in[3]);
  out[0] = _mm256_unpacklo_epi64(low01, low23);
  out[1] = _mm256_unpackhi_epi64(low01, low23);
  out[2] = _mm256_unpacklo_epi64(high01, high23);
  out[3] = _mm256_unpackhi_epi64(high01, high23);
}
@@_INLINE __m256i @_repeat(uint32_t word) { return _mm256_set1_epi32((int32_t)word); }
@@_INLINE __m256i @_plus(__m256i a, __m256i b) { return _mm256_add_epi8(a, b); }
@@_INLINE __m256i @_minus(__m256i a, __m256i b) { return _mm256_subs_epi8(a, b); }
@@_INLINE __m256i @_above(__m256i a, __m256i b) { return _mm256_cmpgt_epi8(a, b); }
@@_INLINE __m256i @_both(__m256i a, __m256i b) { return _mm256_and_si256(a, b); }
@@_INLINE __m256i @_least(__m256i a, __m256i b) { return _mm256_min_epi8(a, b); }
#elif defined(__AARCH64EL__) && defined(__ARM_NEON)
#include <arm_neon.h>
#define @@_PARTS 4
#define @@_EACH_PART(statement) @@_EACH_OF_FOUR(statement)
typedef int8x16_t @_bytes_t;
@@_INLINE void @_fetch(const char *p) { __builtin_prefetch(p, 0, 2); }
@@_INLINE int8x16_t @_pick(const int8_t *table, int8x16_t i) {
  return vqtbl1q_s8(vld1q_s8(table), vreinterpretq_u8_s8(i));
}
@@_INLINE void @_split(const int32_t *words, int8x16_t *out) {
  const uint8x16x4_t bytes = vld4q_u8((const uint8_t *)words);
  @@_EACH_OF_FOUR(out[i] = vreinterpretq_s8_u8(bytes.val[i]))
}
@@_INLINE int8x16_t @_repeat(uint32_t word) { return vreinterpretq_s8_u32(vdupq_n_u32(word)); }
@@_INLINE int8x16_t @_plus(int8x16_t a, int8x16_t b) { return vaddq_s8(a, b); }
@@_INLINE int8x16_t @_minus(int8x16_t a, int8x16_t b) { return vqsubq_s8(a, b); }
@@_INLINE int8x16_t @_above(int8x16_t a, int8x16_t b) { return vreinterpretq_s8_u8(vcgtq_s8(a, b)); }
@@_INLINE int8x16_t @_both(int8x16_t a, int8x16_t b) { return vandq_s8(a, b); }
@@_INLINE int8x16_t @_least(int8x16_t a, int8x16_t b) { return vminq_s8(a, b); }
#endif
)";
}

}  // namespace sapwood::codegen
