/* clang tells the hooks of no compare-and-exchange that it is weak, and takes one for a success if
 * the value was as expected. So its last argument marks it, and its result is corrected. */
#if defined(__clang__) && !defined(GSY_COMPARES_H) && !defined(__ASSEMBLER__)
#define GSY_COMPARES_H
#pragma GCC system_header

#ifdef __cplusplus
#define GSY_BOOL_ bool
extern "C" {
#else
#define GSY_BOOL_ _Bool
#endif
__attribute__((__nothrow__, __visibility__("default"))) void gsy_mark_weak_(void);
__attribute__((__nothrow__, __visibility__("default"))) GSY_BOOL_ gsy_end_weak_(GSY_BOOL_);
#ifdef __cplusplus
}
#endif

#define GSY_WEAK_OF_5_(builtin, word, expected, value, order, failure) \
    gsy_end_weak_(builtin(word, expected, value, order, (gsy_mark_weak_(), failure)))
#define GSY_WEAK_OF_6_(builtin, word, expected, value, weak, order, failure) \
    gsy_end_weak_(builtin(word, expected, value, (weak) && (gsy_mark_weak_(), 1), order, failure))

/* A comma in braces or in a template's arguments splits an argument. Such a call is left alone. */
#define GSY_AS_IS_(builtin, ...) builtin(__VA_ARGS__)
#define GSY_21ST_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, chosen, ...) chosen
#define GSY_CHOOSE_(...) GSY_21ST_(__VA_ARGS__)
#define GSY_7_AS_IS_ \
    GSY_AS_IS_, GSY_AS_IS_, GSY_AS_IS_, GSY_AS_IS_, GSY_AS_IS_, GSY_AS_IS_, GSY_AS_IS_
#define GSY_WEAK_(builtin, of_6, of_5, ...)                                        \
    GSY_CHOOSE_(__VA_ARGS__, GSY_7_AS_IS_, GSY_7_AS_IS_, of_6, of_5, GSY_7_AS_IS_) \
    (builtin, __VA_ARGS__)

/* NOLINTBEGIN(bugprone-reserved-identifier): the compiler's names */
#define __c11_atomic_compare_exchange_weak(...) \
    GSY_WEAK_(__c11_atomic_compare_exchange_weak, GSY_AS_IS_, GSY_WEAK_OF_5_, __VA_ARGS__)
#define __atomic_compare_exchange(...) \
    GSY_WEAK_(__atomic_compare_exchange, GSY_WEAK_OF_6_, GSY_AS_IS_, __VA_ARGS__)
#define __atomic_compare_exchange_n(...) \
    GSY_WEAK_(__atomic_compare_exchange_n, GSY_WEAK_OF_6_, GSY_AS_IS_, __VA_ARGS__)
/* NOLINTEND(bugprone-reserved-identifier) */

#endif
