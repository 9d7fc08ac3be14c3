from object_library import Function, all_functions  # noqa: F401

complexconjugate = Function(
    name="complexconjugate", arguments=("z",), expression="z.conjugate()"
)
sec = Function(name="sec", arguments=("z",), expression="1./cmath.cos(z)")
mean = Function(name="mean", arguments=("x", "y"), expression="cmath.sqrt(x*y)")
