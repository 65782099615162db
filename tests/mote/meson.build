foreach name : ['channel', 'frames']
  test('mote_' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: test_dep), env: test_env, suite: 'mote')
endforeach
fuzz_targets += {'sources': files('fuzz_receive.c'), 'seeds': files('frames.hex')}

# These build their own firmware, so other builds of the library would only repeat them.
if not meson.is_cross_build() and get_option('b_sanitize') == 'none' and not get_option('b_coverage')
  mote_tests = {'amalgamate': [], 'budgets': []}
  if build_programs
    mote_tests += {'cost': [aeadbench], 'guide': [aeadbench, wsncrypto_program]}
  endif
  if build_programs and not get_option('bridge').disabled() and mosquitto_dep.found()
    mote_tests += {'example': [wsn_bridge_exe, wsncrypto_program]}
  endif
  foreach name, needs : mote_tests
    test('mote_' + name, python, args: files('test_' + name + '.py'), depends: needs, env: test_env, suite: 'mote', timeout: 600)
  endforeach
  foreach cpu : ['atmega128', 'msp430', 'cortex-m3']
    test('mote_' + cpu, python, args: [files('test_known_answers.py'), cpu], env: test_env, suite: 'mote', timeout: 900)
  endforeach
endif
