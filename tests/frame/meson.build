site_lib = static_library('test_site', 'site.c', dependencies: test_dep)

foreach name : ['codec', 'daemon', 'keys', 'replay', 'send', 'stored', 'tsch', 'vectors']
  test(
    'frame_' + name,
    executable('test_' + name, 'test_' + name + '.c', link_with: site_lib, dependencies: test_dep),
    env: test_env,
    timeout: 600,
  )
endforeach
test('frame_model', python, args: files('test_model.py'), env: test_env)

fuzz_targets += {'sources': files('fuzz_frames.c'), 'seeds': files('seeds/frames.hex')}
fuzz_targets += {'sources': files('fuzz_records.c'), 'seeds': files('seeds/records.hex')}
