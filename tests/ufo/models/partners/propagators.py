from object_library import Propagator

massless_pole = Propagator(
    name="massless_pole",
    numerator="complex(0,1)",
    denominator="P('mu', id) * P('mu', id)",
)
