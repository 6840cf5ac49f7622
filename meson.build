# For use as a Meson subproject: dependency('gainsay'), dependency('gainsay-sched') and so on.
# Tools, examples, tests and packages are built with CMake.
project('gainsay', 'c', version: '0.2.0', license: 'MIT', meson_version: '>=0.63',
  default_options: ['c_std=c11'])

compiler = meson.get_compiler('c')
list_sources = find_program('scripts/sources')
public = include_directories('include')
system = [dependency('threads'), dependency('dl')]
settings = {
  'include_directories': [public, include_directories('src')],
  'c_args': '-D_GNU_SOURCE',
  'gnu_symbol_visibility': 'hidden',
  'dependencies': system,
  'build_by_default': false,
}

page = custom_target(command: find_program('scripts/embed-page'), output: 'page.inc',
  capture: true, build_always_stale: true)

# Always static, because the other libraries are built on its private parts.
engine = static_library('gainsay', run_command(list_sources, check: true).stdout().split(),
  page, kwargs: settings)
gainsay_dep = declare_dependency(link_with: engine, include_directories: public,
  dependencies: system)
meson.override_dependency('gainsay', gainsay_dep)

# The flags of each library are explained in its CMakeLists.txt.
flags = {'coverage': {
  'compile_args': ['-fsanitize-coverage=trace-pc,trace-cmp', '-fno-builtin-memcmp',
    '-fno-builtin-strcmp', '-fno-builtin-strncmp'],
  'link_args': '-Wl,--undefined=gsy_coverage_linked,--wrap=memcmp,--wrap=strcmp,--wrap=strncmp',
}}
own_flags = {}
more_sources = {}
if compiler.get_define('__GLIBC__', prefix: '#include <stdio.h>') != ''
  data = meson.current_source_dir() / 'src' / 'sched'
  exports = '--export-dynamic'
  if compiler.has_link_argument('-Wl,--export-dynamic-symbol=main')
    exports = '@' + data / 'exports.flags'
  endif
  thunks = []
  if host_machine.cpu_family() == 'x86_64'
    thunks = ['-specs=' + data / 'thunks.specs', '-mretpoline-external-thunk']
  endif
  flags += {'sched': {
    'compile_args': ['-specs=' + data / 'gcc.specs', '@' + data / 'clang.flags',
      '@' + data / 'sanitize.flags', '-fno-builtin', '-fno-lto', '-fno-jump-tables', '-U_FORTIFY_SOURCE',
      '-include' + data / 'instrumented.h', '-I' + data / 'include'] + thunks,
    'link_args': ['-Wl,--undefined=gsy_scheduler_linked', '-Wl,' + exports],
  }}
  anchor = '-Wl,--undefined=gsy_posix_linked'
  if host_machine.cpu_family() == 'x86_64'
    anchor += ',--undefined=gsy_programs_linked'
    more_sources += {'posix': run_command(list_sources, 'programs', check: true).stdout().split()}
  endif
  flags += {'posix': {'link_args': anchor}}
  kept = []
  foreach call : ['malloc', 'calloc', 'realloc', 'free', 'strdup', 'strndup', 'aligned_alloc']
    kept += '-fno-builtin-' + call
  endforeach
  flags += {'faults': {'compile_args': kept, 'link_args': '-Wl,--undefined=gsy_allocations_open_'}}
  own_flags += {'faults': kept + ['-O2', '-fno-sanitize=all', '-fno-omit-frame-pointer']}
endif

foreach name, usage : flags
  part = static_library('gainsay-' + name,
    run_command(list_sources, name, check: true).stdout().split(),
    more_sources.get(name, []), link_with: engine,
    kwargs: settings + {'c_args': ['-D_GNU_SOURCE'] + own_flags.get(name, [])})
  meson.override_dependency('gainsay-' + name,
    declare_dependency(link_with: part, dependencies: gainsay_dep, kwargs: usage))
endforeach
