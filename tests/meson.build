# Tests read the small sets in tests/vectors and tests/captures, or the full ones where ../shared exists.
test_env = environment()
test_env.set('WSN_TESTS', meson.current_source_dir())
test_env.set('WSN_SHARED', meson.project_source_root() / '..' / 'shared')
test_env.set('WSN_BUILD', meson.project_build_root())
test_env.set('PYTHONPATH', meson.current_source_dir())
test_env.set('PYTHONDONTWRITEBYTECODE', '1')

cmocka_dep = dependency('cmocka')
test_dep = declare_dependency(
  link_with: static_library(
    'test_support',
    files('support/guard.c', 'support/random.c', 'support/vectors.c'),
    dependencies: [cmocka_dep, sodium_dep, wsncrypto_dep],
  ),
  include_directories: include_directories('.'),
  dependencies: [cmocka_dep, sodium_dep, wsncrypto_dep],
)

# Each parser adds {'sources': ..., 'seeds': ...}, with 'dependencies' if it has any. rigs/run_fuzzer.py reads the seeds.
fuzz_targets = []

foreach folder : ['crypto', 'cipher', 'frame', 'rigs']
  subdir(folder)
endforeach
if build_programs
  subdir('toolbox')
  subdir('aeadbench')
  if not get_option('bridge').disabled()
    subdir('bridge')
  endif
endif
subdir('mote')

foreach target : get_option('fuzz') ? fuzz_targets : []
  name = fs.stem(target['sources'][0])
  fuzzer = executable(
    name,
    target['sources'],
    'support/fuzz_start.c',
    dependencies: [wsncrypto_dep, sodium_dep, target.get('dependencies', [])],
    include_directories: include_directories('.'),
    link_args: '-fsanitize=fuzzer',
  )
  test(name, python, args: [files('rigs/run_fuzzer.py'), fuzzer, target['seeds']], env: test_env, suite: 'fuzz')
endforeach
