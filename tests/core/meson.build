foreach name : ['batches', 'chains', 'choices', 'correlators', 'gradient', 'groups', 'input', 'models',
  'oracle', 'parameters', 'physics', 'precision', 'queries', 'random_correlators', 'reference',
  'rounding', 'strategies', 'threads', 'traps', 'variables']
  test(name,
    executable('test_' + name, 'test_' + name + '.c',
      dependencies: [bgme_dep, support_dep, cmocka_dep, threads_dep],
    ),
    env: test_env,
    suite: ['core', {
      'choices': 'statistics', 'oracle': 'slow', 'random_correlators': 'slow', 'strategies': 'slow',
      'rounding': 'statistics',
    }.get(name, [])],
    timeout: 300,
  )
endforeach
