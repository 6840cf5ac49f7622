project('user', 'c')
executable('queue', 'queue_test.c', 'ring.c', dependencies: dependency('gainsay', fallback: 'gainsay'))
executable('stack', 'stack_test.c', 'stack.c', dependencies: dependency('gainsay-sched'))
