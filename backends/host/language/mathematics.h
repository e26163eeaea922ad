/* The functions that CUDA and OpenCL both have without a header. As there, the arguments' type
 * chooses the precision. They are macros on builtins, so no header is needed here either. */
#define C_ACC_IN_PRECISION(name, sample, ...)                                                      \
  _Generic(sample, float                                                                           \
           : __builtin_##name##f(__VA_ARGS__), default                                             \
           : __builtin_##name(__VA_ARGS__))

#define C_ACC_WITH_1(a, ...)                                                                       \
  ({                                                                                               \
    const __auto_type c_acc_a = +(a);                                                              \
    __VA_ARGS__;                                                                                   \
  })
#define C_ACC_WITH_2(a, b, ...) C_ACC_WITH_1(a, const __auto_type c_acc_b = +(b); __VA_ARGS__)

#define C_ACC_UNARY(name, a) C_ACC_WITH_1(a, C_ACC_IN_PRECISION(name, c_acc_a, c_acc_a))
#define C_ACC_BINARY(name, a, b)                                                                   \
  C_ACC_WITH_2(a, b, C_ACC_IN_PRECISION(name, c_acc_a + c_acc_b, c_acc_a, c_acc_b))
/* The second argument is an exponent or a pointer. */
#define C_ACC_MIXED(name, a, b) C_ACC_WITH_1(a, C_ACC_IN_PRECISION(name, c_acc_a, c_acc_a, b))

#define acos(a) C_ACC_UNARY(acos, a)
#define acosh(a) C_ACC_UNARY(acosh, a)
#define asin(a) C_ACC_UNARY(asin, a)
#define asinh(a) C_ACC_UNARY(asinh, a)
#define atan(a) C_ACC_UNARY(atan, a)
#define atanh(a) C_ACC_UNARY(atanh, a)
#define cbrt(a) C_ACC_UNARY(cbrt, a)
#define ceil(a) C_ACC_UNARY(ceil, a)
#define cos(a) C_ACC_UNARY(cos, a)
#define cosh(a) C_ACC_UNARY(cosh, a)
#define erf(a) C_ACC_UNARY(erf, a)
#define erfc(a) C_ACC_UNARY(erfc, a)
#define exp(a) C_ACC_UNARY(exp, a)
#define exp2(a) C_ACC_UNARY(exp2, a)
#define exp10(a) C_ACC_UNARY(exp10, a)
#define expm1(a) C_ACC_UNARY(expm1, a)
#define fabs(a) C_ACC_UNARY(fabs, a)
#define floor(a) C_ACC_UNARY(floor, a)
#define lgamma(a) C_ACC_UNARY(lgamma, a)
#define log(a) C_ACC_UNARY(log, a)
#define log10(a) C_ACC_UNARY(log10, a)
#define log1p(a) C_ACC_UNARY(log1p, a)
#define log2(a) C_ACC_UNARY(log2, a)
#define logb(a) C_ACC_UNARY(logb, a)
#define ilogb(a) C_ACC_UNARY(ilogb, a)
#define rint(a) C_ACC_UNARY(rint, a)
#define round(a) C_ACC_UNARY(round, a)
#define sin(a) C_ACC_UNARY(sin, a)
#define sinh(a) C_ACC_UNARY(sinh, a)
#define sqrt(a) C_ACC_UNARY(sqrt, a)
#define tan(a) C_ACC_UNARY(tan, a)
#define tanh(a) C_ACC_UNARY(tanh, a)
#define tgamma(a) C_ACC_UNARY(tgamma, a)
#define trunc(a) C_ACC_UNARY(trunc, a)

#define atan2(a, b) C_ACC_BINARY(atan2, a, b)
#define copysign(a, b) C_ACC_BINARY(copysign, a, b)
#define fdim(a, b) C_ACC_BINARY(fdim, a, b)
#define fmax(a, b) C_ACC_BINARY(fmax, a, b)
#define fmin(a, b) C_ACC_BINARY(fmin, a, b)
#define fmod(a, b) C_ACC_BINARY(fmod, a, b)
#define hypot(a, b) C_ACC_BINARY(hypot, a, b)
#define nextafter(a, b) C_ACC_BINARY(nextafter, a, b)
#define pow(a, b) C_ACC_BINARY(pow, a, b)
#define remainder(a, b) C_ACC_BINARY(remainder, a, b)

#define frexp(a, b) C_ACC_MIXED(frexp, a, b)
#define ldexp(a, b) C_ACC_MIXED(ldexp, a, b)
#define modf(a, b) C_ACC_MIXED(modf, a, (void *)(b))

#define fma(a, b, c)                                                                               \
  C_ACC_WITH_2(a, b, const __auto_type c_acc_c = +(c);                                             \
               C_ACC_IN_PRECISION(fma, c_acc_a + c_acc_b + c_acc_c, c_acc_a, c_acc_b, c_acc_c))
#define rsqrt(a) (1 / sqrt(a))
#define abs(a) C_ACC_WITH_1(a, c_acc_a < 0 ? -c_acc_a : c_acc_a)
#define min(a, b) C_ACC_WITH_2(a, b, c_acc_b < c_acc_a ? c_acc_b : c_acc_a)
#define max(a, b) C_ACC_WITH_2(a, b, c_acc_a < c_acc_b ? c_acc_b : c_acc_a)

#define isfinite(a) __builtin_isfinite(a)
#define isinf(a) (__builtin_isinf(a) != 0)
#define isnan(a) __builtin_isnan(a)
#define signbit(a) (__builtin_signbit(a) != 0)
#define printf(...) __builtin_printf(__VA_ARGS__)
