core_sources += files('block.c', 'chips.c', 'choose.c', 'count.c', 'currents.c', 'phases.c',
                      'slots.c', 'streams.c', 'sums.c', 'tasks.c', 'tiles.c', 'work.c', )
