project(
  'wsncrypto',
  'c',
  version: '0.1.1',
  license: 'ISC',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized', 'default_library=both'],
)

cc = meson.get_compiler('c')
fs = import('fs')
python = find_program('python3')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DWSN_VERSION="@0@"'.format(meson.project_version()),
  '-Wconversion',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wundef',
  '-Wvla',
  '-Wwrite-strings',
  get_option('b_sanitize') != 'none' or get_option('b_coverage') ? ['-DWSN_INSTRUMENTED'] : [],
  get_option('fuzz') ? ['-fsanitize=fuzzer-no-link'] : [],
  language: 'c',
)

sodium_dep = dependency('libsodium')
threads_dep = dependency('threads')
openssl_dep = dependency('libcrypto', required: get_option('openssl'))

subdir('include/wsncrypto')
subdir('lib')

build_programs = get_option('programs') and not meson.is_subproject()
if build_programs
  subdir('cli')
  subdir('systemd')
endif
if get_option('tests') and not meson.is_subproject()
  subdir('tests')
endif
if not meson.is_subproject()
  subdir('bench')
endif
