// All that the vector layout needs of an instruction set. There is no gather, since many CPUs run those slowly,
// and no blend, since GCC 12 miscompiles AVX2's under -funsigned-char.
#include "layouts/vector/vector.hpp"

namespace sapwood::codegen {

std::string_view vector_instructions() {
  return R"(
/* Vectors of int32_t and of int8_t, and these operations on each element:
 *   count(n, a, b)       n + (a > b)           pick(table, i)       table[i], for i from 0 to 7
 *   narrow(a, b, c, d)   all four as bytes     repeat(word)         bytes, from a word that has four equal ones
 *   above(a, b)          a > b ? -1 : 0        plus, both, least    a + b, a & b and the minimum, of bytes */
#if defined(__AVX512BW__)
#include <immintrin.h>
#define @@_PARTS 1
#define @@_EACH_PART(statement) { const size_t i = 0; statement; }
typedef __m512i @_ints_t;
typedef __m512i @_bytes_t;
@@_INLINE __m512i @_load(const int32_t *p) { return _mm512_loadu_si512(p); }
@@_INLINE __m512i @_splat(int32_t value) { return _mm512_set1_epi32(value); }
@@_INLINE __m512i @_count(__m512i n, __m512i a, __m512i b) {
  return _mm512_mask_add_epi32(n, _mm512_cmpgt_epi32_mask(a, b), n, @_splat(1));
}
@@_INLINE __m512i @_pick(const int32_t *table, __m512i i) {
  const __m256i eight = _mm256_loadu_si256((const __m256i *)(const void *)table);
  return _mm512_maskz_permutexvar_epi32(0xFFFF, i, _mm512_castsi256_si512(eight));
}
@@_INLINE __m512i @_narrow(__m512i a, __m512i b, __m512i c, __m512i d) {
  static const int32_t order[16] = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
  const __m512i packed = _mm512_packs_epi16(_mm512_packs_epi32(a, b), _mm512_packs_epi32(c, d));
  return _mm512_maskz_permutexvar_epi32(0xFFFF, @_load(order), packed);
}
@@_INLINE __m512i @_repeat(uint32_t word) { return _mm512_set1_epi32((int32_t)word); }
@@_INLINE __m512i @_plus(__m512i a, __m512i b) { return _mm512_add_epi8(a, b); }
@@_INLINE __m512i @_above(__m512i a, __m512i b) { return _mm512_movm_epi8(_mm512_cmpgt_epi8_mask(a, b)); }
@@_INLINE __m512i @_both(__m512i a, __m512i b) { return _mm512_and_si512(a, b); }
@@_INLINE __m512i @_least(__m512i a, __m512i b) { return _mm512_min_epi8(a, b); }
#elif defined(__AVX2__)
#include <immintrin.h>
#define @@_PARTS 2
#define @@_EACH_PART(statement) { const size_t i = 0; statement; } { const size_t i = 1; statement; }
typedef __m256i @_ints_t;
typedef __m256i @_bytes_t;
@@_INLINE __m256i @_load(const int32_t *p) { return _mm256_loadu_si256((const __m256i *)(const void *)p); }
@@_INLINE __m256i @_splat(int32_t value) { return _mm256_set1_epi32(value); }
@@_INLINE __m256i @_count(__m256i n, __m256i a, __m256i b) { return _mm256_sub_epi32(n, _mm256_cmpgt_epi32(a, b)); }
@@_INLINE __m256i @_pick(const int32_t *table, __m256i i) { return _mm256_permutevar8x32_epi32(@_load(table), i); }
@@_INLINE __m256i @_narrow(__m256i a, __m256i b, __m256i c, __m256i d) {
  const __m256i packed = _mm256_packs_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
  return _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}
@@_INLINE __m256i @_repeat(uint32_t word) { return _mm256_set1_epi32((int32_t)word); }
@@_INLINE __m256i @_plus(__m256i a, __m256i b) { return _mm256_add_epi8(a, b); }
@@_INLINE __m256i @_above(__m256i a, __m256i b) { return _mm256_cmpgt_epi8(a, b); }
@@_INLINE __m256i @_both(__m256i a, __m256i b) { return _mm256_and_si256(a, b); }
@@_INLINE __m256i @_least(__m256i a, __m256i b) { return _mm256_min_epi8(a, b); }
#elif defined(__AARCH64EL__) && defined(__ARM_NEON)
#include <arm_neon.h>
#define @@_PARTS 4
#define @@_EACH_PART(statement) @@_EACH_OF_FOUR(statement)
typedef int32x4_t @_ints_t;
typedef int8x16_t @_bytes_t;
@@_INLINE int32x4_t @_load(const int32_t *p) { return vld1q_s32(p); }
@@_INLINE int32x4_t @_splat(int32_t value) { return vdupq_n_s32(value); }
@@_INLINE int32x4_t @_count(int32x4_t n, int32x4_t a, int32x4_t b) {
  return vsubq_s32(n, vreinterpretq_s32_u32(vcgtq_s32(a, b)));
}
@@_INLINE int32x4_t @_pick(const int32_t *table, int32x4_t i) {
  const uint8x16x2_t eight = {{vreinterpretq_u8_s32(@_load(table)), vreinterpretq_u8_s32(@_load(table + 4))}};
  const int32x4_t offsets = vmlaq_n_s32(@_splat(0x03020100), i, 0x04040404);
  return vreinterpretq_s32_u8(vqtbl2q_u8(eight, vreinterpretq_u8_s32(offsets)));
}
@@_INLINE int8x16_t @_narrow(int32x4_t a, int32x4_t b, int32x4_t c, int32x4_t d) {
  return vmovn_high_s16(vmovn_s16(vmovn_high_s32(vmovn_s32(a), b)), vmovn_high_s32(vmovn_s32(c), d));
}
@@_INLINE int8x16_t @_repeat(uint32_t word) { return vreinterpretq_s8_u32(vdupq_n_u32(word)); }
@@_INLINE int8x16_t @_plus(int8x16_t a, int8x16_t b) { return vaddq_s8(a, b); }
@@_INLINE int8x16_t @_above(int8x16_t a, int8x16_t b) { return vreinterpretq_s8_u8(vcgtq_s8(a, b)); }
@@_INLINE int8x16_t @_both(int8x16_t a, int8x16_t b) { return vandq_s8(a, b); }
@@_INLINE int8x16_t @_least(int8x16_t a, int8x16_t b) { return vminq_s8(a, b); }
#endif
)";
}

}  // namespace sapwood::codegen
