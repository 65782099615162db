subject_lib = static_library('test_subject', 'subject.c', dependencies: test_dep)

crypto_tests = ['arguments', 'batches', 'engines', 'forgery', 'hash_lanes', 'registry', 'streaming', 'vectors']
# Other builds keep every variable on the stack.
if get_option('optimization') in ['2', '3'] and get_option('b_sanitize') == 'none' and not get_option('b_coverage')
  crypto_tests += 'residue'
endif
foreach name : crypto_tests + (openssl_dep.found() and openssl_dep.version().version_compare('>=3') ? ['openssl'] : [])
  test(
    'crypto_' + name,
    executable('test_' + name, 'test_' + name + '.c', link_with: subject_lib, dependencies: [test_dep, openssl_dep, threads_dep]),
    env: test_env,
    timeout: 600,
  )
endforeach

examples = []
foreach name : ['batch', 'daemon', 'seal', 'stream']
  examples += executable('example_' + name, '../../docs/examples' / name + '.c', dependencies: wsncrypto_dep)
endforeach
test('crypto_docs', python, args: files('test_docs.py'), env: test_env, depends: examples)
test('permute_tables', python, args: files('../../lib/engine/soft/permute_tables.py', '../../lib/engine/soft/permute_tables.h'))
