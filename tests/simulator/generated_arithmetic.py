"""Kernels that apply each operator, built-in function and conversion to each type."""

from generated_kernel import INTEGERS, REALS, TYPES, Kernel, bits_of, wrapping

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
ROUNDINGS = ("rte", "rtz", "rtp", "rtn")

# OpenCL's bound on each function's error, in units in the last place.
_UNARY_MATH = {
    **dict.fromkeys(("log1p", "cbrt", "rsqrt"), 2),
    **dict.fromkeys(("exp", "exp2", "exp10", "expm1", "log", "log2", "log10"), 3),
    **dict.fromkeys(("sin", "cos", "asin", "acos", "sinh", "cosh", "asinh", "sinpi"), 4),
    **dict.fromkeys(("tan", "atan", "tanh"), 5),
    "erf": 16,
    "logb": 0,
}
_BINARY_MATH = {"pow": 16, "atan2": 6, "hypot": 4, "fmod": 0, "remainder": 0, "nextafter": 0}


def _with_operands(name, type, size, **settings):
    kernel = Kernel(f"{name}_{type}_{size}", size, **settings)
    kernel.do(f"const {type} a = IN({type}, 0), b = IN({type}, 1), c = IN({type}, 2);")
    return kernel


def integer_operators(type, size):
    kernel, bits, wide = _with_operands("operators", type, size), bits_of(type), wrapping(type)
    kernel.do(f"const {wide} x = a, y = b, z = c; const u32 n = b & {bits - 1};")
    for expression in (
        *("x + y", "x - y", "x * y", "x * y + z", "x + y + z", "x - y - z", "-x", "x * 1234567"),
        *("a / divisor(b)", "a % divisor(b)", "a / 7", "a % 10", "a / 16"),
        *("a & b", "a | b", "a ^ b", "~a", "a & ~b", "(a & b) | (~a & c)", "(a ^ b) & c"),
        *("x << n", "a >> n", "a >> 3", "x << 5", "a < b ? c : a", "!a", "(a && b) || c > 9"),
        *(f"a {comparison} b" for comparison in COMPARISONS),
        *(f"sycl::{name}(a)" for name in ("clz", "ctz", "popcount")),
        f"sycl::abs({type}(a | 1))",
        f"sycl::abs_diff({type}(a / 2), {type}(b / 2))",
        f"sycl::rotate(a, {type}(n))",
        f"__builtin_rotateright{bits}(a, n)",
        *([f"__builtin_bswap{bits}(a)"] if bits > 8 else []),
        *(f"sycl::{name}(a, b)" for name in ("min", "max", "hadd", "mul_hi", "add_sat")),
        # In 64 bits, IGC 2.40 gets rhadd(max, max) and sub_sat(0, min) wrong.
        *(f"sycl::{name}(a, {'b' if bits < 64 else 'b / 2 + 1'})" for name in ("rhadd", "sub_sat")),
        # The CPU driver's mad_sat is wrong in 32 bits, and IGC's in 64 if a factor is 0.
        *(["sycl::mad_sat(a, b, c)"] if bits < 32 else []),
        "sycl::clamp(a, sycl::min(b, c), sycl::max(b, c))",
        *(["sycl::mul24(a >> 17, b >> 17)"] if bits == 32 else []),
    ):
        kernel.check(type, expression)
    if bits == 32:
        kernel.functions.append("#include <sycl/ext/oneapi/dot_product.hpp>")
        kernel.check("i32", "oneapi::dot_acc(a, b, i32(c / 4))")
        kernel.check("i32", "oneapi::dot_acc(i32(a), u32(b), i32(c / 4))")
    if bits < 32:
        kernel.check("i32", "(i32(a) + c + 1) >> 1")
    if bits < 64:
        kernel.check(f"{type[0]}{2 * bits}", f"{type[0]}{2 * bits}(a) * u64(b)")
    return kernel


def real_operators(type, size):
    kernel = _with_operands("operators", type, size)
    zero, one = f"{type}(0)", f"{type}(1)"
    for expression in (
        *("a + b", "a - b", "a * b", "-a", "-a * sycl::fabs(b)", f"a * {type}(0.3)"),
        *("sycl::fma(a, b, c)", "sycl::fma(a, b, -(a * b))", "a < b ? c : -a"),
        *(f"sycl::{name}(a)" for name in ("trunc", "rint", "round", "fabs")),
        # IGC 2.40 makes +0 of a double's floor or ceiling that should be -0.
        *(f"sycl::{name}(a){' + 0.0' if type == 'f64' else ''}" for name in ("floor", "ceil")),
        "sycl::copysign(a, b)",
        "sycl::fdim(a, b)",
        "sycl::ldexp(a, IN(i8, 0))",
        # Either zero may be the smaller one.
        *(f"sycl::{name}(a, b) + {zero}" for name in ("fmin", "fmax")),
        f"sycl::fmin(sycl::fmax(a * b, {zero}), {one}) + {zero}",
    ):
        kernel.check(type, expression)
    for expression in (
        *(f"a {comparison} b" for comparison in COMPARISONS),
        *(f"!(a {comparison} b)" for comparison in ("<", ">=")),
        *(f"sycl::{name}(a)" for name in ("isnan", "isinf", "isfinite", "isnormal", "signbit")),
        "sycl::isunordered(a, b)",
    ):
        kernel.check("u8", expression)
    ulps = {"f16": 1, "f32": 3, "f64": 0}[type]
    kernel.check(type, "a / b", ulps)
    kernel.check(type, f"{one} / a", ulps)
    kernel.check(type, "sycl::sqrt(a)", ulps)
    return kernel


def correctly_rounded(size):
    options = "-ze-fp32-correctly-rounded-divide-sqrt"
    kernel = _with_operands("correctly_rounded", "f32", size, gpu_options=options)
    kernel.check("f32", "a / b")
    kernel.check("f32", "sycl::sqrt(a)")
    return kernel


def math_functions(type, size, names=(*_UNARY_MATH, *_BINARY_MATH)):
    """Each device may err by the bound, in either direction."""
    kernel = _with_operands("math", type, size)
    for name in names:
        arguments = "a, b" if name in _BINARY_MATH else "a"
        # The devices' libraries differ in the sign of sin(-0), expm1(-0) and nextafter(0, -0).
        call = f"sycl::{name}({arguments}) + {type}(0)"
        kernel.check(type, call, 2 * (_UNARY_MATH | _BINARY_MATH)[name])
    return kernel


def sines_of_large_numbers(size):
    """Reducing such an argument takes additions with carry, of which one in hundreds carries."""
    kernel = _with_operands("large_sines", "u32", size)
    kernel.do(
        "f32 sum = 384;",
        "for (u32 i = 0; i < 64; ++i) sum += sycl::sin(sycl::ldexp(f32(a + i * 7654321), int(i)));",
    )
    kernel.check("f32", "sum", ulps=64)
    return kernel


def native_functions(size):
    """Their accuracy is up to the device. Adding 4 makes the error in the last place absolute."""
    kernel = Kernel(f"native_{size}", size)
    kernel.do("const f32 x = IN(u8, 0) / 128.0f + 0.25f;")
    for name in ("sin", "cos", "exp2", "log2", "sqrt", "rsqrt", "recip"):
        kernel.check("f32", f"sycl::native::{name}(x) + 4", ulps=4096)
    return kernel


def conversions(source, size):
    kernel = _with_operands("conversions", source, size)
    for target in TYPES:
        if source in REALS and target in INTEGERS:
            _real_to_integer(kernel, source, target)
        elif target in INTEGERS:
            kernel.check(target, "a")
            if bits_of(target) < bits_of(source) and source[0] == "i":
                ends = (f"{source}(std::numeric_limits<{target}>::{it}())" for it in ("min", "max"))
                kernel.check(target, f"sycl::clamp(a, {', '.join(ends)})")
        elif target != source:
            kernel.check(target, f"sycl::vec<{source}, 1>(a).convert<{target}>()[0]")
            for mode in ROUNDINGS:
                kernel.check(target, _converted("a", source, target, mode))
    return kernel


def _real_to_integer(kernel, source, target):
    lowest = 0 if target[0] == "u" else -(2.0 ** (bits_of(target) - 1))
    highest = 2.0 ** (bits_of(target) - (target[0] == "i")) - 1
    in_range = f"(f64(a) >= {lowest} && f64(a) < {highest} ? a : {source}(1))"
    kernel.check(target, in_range)
    for mode in ROUNDINGS:
        kernel.check(target, _converted(in_range, source, target, mode))


def _converted(value, source, target, mode):
    return f"sycl::vec<{source}, 1>({value}).convert<{target}, sycl::rounding_mode::{mode}>()[0]"


def bfloat16_conversions(size):
    """By the instructions that DPC++'s device library uses on a GPU that has them."""
    kernel = _with_operands("bfloat16", "f32", size)
    kernel.functions += [
        "extern SYCL_EXTERNAL u16 __spirv_ConvertFToBF16INTEL(f32) noexcept;",
        "extern SYCL_EXTERNAL f32 __spirv_ConvertBF16ToFINTEL(u16) noexcept;",
    ]
    kernel.do("const f32 tie = sycl::bit_cast<f32>((IN(u16, 1) & 0xbfffu) << 16 | 0x8000);")
    for value in ("a", "tie"):  # a CPU with AVX-512 flushes denormals here
        normal = f"sycl::fabs({value}) < 0x1p-126f ? 0.0f : {value}"
        kernel.check("f32", f"__spirv_ConvertBF16ToFINTEL(__spirv_ConvertFToBF16INTEL({normal}))")
    kernel.check("f32", "__spirv_ConvertBF16ToFINTEL(IN(u16, 0))")
    kernel.check("f32", "__spirv_ConvertBF16ToFINTEL(IN(u16, 0)) * b")
    return kernel


def every_operator(size):
    return [
        *(integer_operators(type, size) for type in INTEGERS),
        *(real_operators(type, size) for type in REALS),
        correctly_rounded(size),
        native_functions(size),
        sines_of_large_numbers(size),
        bfloat16_conversions(size),
    ]
