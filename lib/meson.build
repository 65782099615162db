# Flags for each instruction set of base/cpu.h. Only files listed in isa_parts get them.
family = host_machine.cpu_family()
isa_flags = {}
if family in ['x86', 'x86_64']
  cpu_kind = 'x86'
  aesni = ['-msse4.1', '-maes', '-mpclmul']
  avx2 = ['-mavx2', '-mbmi', '-mbmi2']
  avx512 = avx2 + ['-mavx512f', '-mavx512vl', '-mavx512bw', '-mavx512dq']
  isa_flags = {
    'ssse3': ['-mssse3'],
    'aesni': aesni,
    'shani': ['-msse4.1', '-msha'],
    'avx2': avx2,
    'avx512': avx512,
    'vaes256': aesni + avx2 + ['-mvaes', '-mvpclmulqdq'],
    'vaes': aesni + avx512 + ['-mvaes', '-mvpclmulqdq'],
  }
elif family == 'aarch64'
  cpu_kind = 'aarch64'
  isa_flags = {'neon': [], 'armce': ['-march=armv8-a+crypto']}
elif family == 'arm'
  cpu_kind = 'arm'
  fp_abi = cc.get_define('__ARM_PCS_VFP') == '' ? ['-mfloat-abi=softfp'] : []
  isa_flags = {
    'neon': fp_abi + ['-march=armv7-a', '-mfpu=neon'],
    'armce': fp_abi + ['-march=armv8-a', '-mfpu=crypto-neon-fp-armv8'],
  }
else
  cpu_kind = 'other'
endif

isa_flags += {'plain': []}

lib_inc = [public_inc, include_directories('.')]
lib_args = ['-fno-semantic-interposition']
if get_option('check_secrets')
  lib_args += '-DWSN_CHECK_SECRETS'
endif

# Each folder adds plain files to lib_sources, and {'isa': ..., 'sources': ...} to isa_parts, with 'args' if it has any.
lib_sources = files('base/cpu_' + cpu_kind + '.c', 'base/status.c')
isa_libs = []
foreach folder : ['cipher', 'hash', 'engine', 'aead', 'registry', 'frame', 'gateway', 'mote']
  isa_parts = []
  subdir(folder)
  foreach part : isa_parts
    if part['isa'] in isa_flags
      isa_libs += static_library(
        '_'.join([folder, part['isa'], fs.stem(part['sources'][0])]),
        part['sources'],
        c_args: lib_args + isa_flags[part['isa']] + part.get('args', []),
        include_directories: lib_inc,
        pic: true,
      )
    endif
  endforeach
endforeach

version_script = meson.current_source_dir() / 'libwsncrypto.map'
libwsncrypto = library(
  'wsncrypto',
  lib_sources,
  c_args: lib_args,
  include_directories: lib_inc,
  dependencies: [sodium_dep, threads_dep],
  link_whole: isa_libs,
  link_args: ['-Wl,--version-script=' + version_script, '-Wl,-Bsymbolic-functions'],
  link_depends: version_script,
  version: meson.project_version(),
  install: true,
)

wsncrypto_dep = declare_dependency(link_with: libwsncrypto, include_directories: public_inc)
meson.override_dependency('wsncrypto', wsncrypto_dep)
import('pkgconfig').generate(libwsncrypto, description: 'Ciphers and frame formats of wireless sensor networks')
