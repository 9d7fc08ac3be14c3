from object_library import FormFactor

Falling = FormFactor(name="Falling", type="real", value="1/(1 + P(-1,3)**2/1.e6)")
