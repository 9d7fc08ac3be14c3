from object_library import Function, all_functions  # noqa: F401

complexconjugate = Function(
    name="complexconjugate", arguments=("z",), expression="z.conjugate()"
)
