# These look inside the library, so they link to the static one.
foreach name, more : {'colour': [], 'graph': [], 'model': [], 'reverse': [], 'schedule': ['verifier.c']}
  test('unit_' + name,
    executable('test_' + name, 'test_' + name + '.c', more,
      dependencies: [support_dep, cmocka_dep],
      link_with: libbgme.get_static_lib(),
      override_options: ['optimization=1'], # Kernels that are half inlined get false warnings.
    ),
    suite: 'unit',
    timeout: 300,
  )
endforeach
