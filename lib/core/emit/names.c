#include "lib/core/emit/names.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <stddef.h>

/* Keywords, and what the headers of a generated file define without a symbol; as shell patterns. */
/* clang-format off */
static const char *const reserved[] = {
    /* C and C++ */
    "alignas", "alignof", "and", "and_eq", "asm", "auto", "bitand", "bitor", "bool", "break",
    "case", "catch", "char", "class", "co_await", "co_return", "co_yield", "compl", "concept",
    "const", "const_cast", "consteval", "constexpr", "constinit", "continue", "decltype", "default",
    "delete", "do", "double", "dynamic_cast", "else", "enum", "explicit", "export", "extern",
    "false", "float", "for", "friend", "goto", "if", "inline", "int", "linux", "long", "main",
    "mutable", "namespace", "new", "noexcept", "not", "not_eq", "nullptr", "operator", "or",
    "or_eq", "private", "protected", "public", "register", "reinterpret_cast", "requires",
    "restrict", "return", "short", "signed", "sizeof", "static", "static_assert", "static_cast",
    "std", "struct", "switch", "template", "this", "thread_local", "throw", "true", "try",
    "typedef", "typeid", "typename", "typeof", "typeof_unqual", "union", "unix", "unsigned",
    "using", "virtual", "void", "volatile", "while", "xor", "xor_eq",
    /* <float.h>, <math.h>, <stddef.h>, <stdint.h> and <stdlib.h> */
    "FLT_*", "DBL_*", "LDBL_*", "DECIMAL_DIG", "FP_*", "HUGE_VAL*", "INFINITY", "NAN", "MATH_ERR*",
    "M_E", "M_PI", "M_PI_[24]", "M_[12]_PI", "M_2_SQRTPI", "M_SQRT*", "M_LN[12]*", "M_LOG*E",
    "math_errhandling", "fpclassify", "isfinite", "isnormal", "signbit", "isgreater*", "isless*",
    "isunordered", "float_t", "double_t", "NULL", "offsetof", "*size_t", "ptrdiff_t", "wchar_t",
    "max_align_t", "int*_t", "uint*_t", "[A-Z]*_MAX", "[A-Z]*_MIN", "*INT*_C", "EXIT_*", "*div_t",
    "alloca", "atexit", "at_quick_exit", "uint", "ulong", "ushort",
    /* CUDA */
    "cuda[A-Z]*", "atomic[A-Z]*", "blockDim", "blockIdx", "gridDim", "threadIdx", "warpSize",
    "dim3", "*char[1-4]", "*short[1-4]", "int[1-4]", "uint[1-4]", "*long[1-4]", "float[1-4]",
    "double[1-4]", "min", "max", "norm", "rsqrt", "rcbrt", "rhypot", "sinpi", "cospi", "erfinv",
};
/* clang-format on */

/* The mathematical library's handle also finds the symbols of the C library, which it needs. */
static bool c_library_has(const char *name)
{
    void *library = dlopen("libm.so.6", RTLD_LAZY);
    if (!library) return false;
    const bool found = dlsym(library, name) != NULL;
    dlclose(library);
    return found;
}

bool bgme_name_is_reserved(const char *name)
{
    for (size_t i = 0; i < sizeof reserved / sizeof *reserved; i++)
        if (fnmatch(reserved[i], name, 0) == 0) return true;
    return c_library_has(name);
}
