known_answers = custom_target(
  'known_answers',
  output: 'known_answers.c',
  depfile: 'known_answers.d',
  command: [python, files('timing/known_answers.py'), meson.project_source_root() / 'tests/vectors', '@OUTPUT@', '@DEPFILE@'],
)

aeadbench_sources = files(
  'compare.c',
  'energy/board.c',
  'energy/command.c',
  'energy/energy.c',
  'energy/heading.c',
  'energy/meter.c',
  'energy/sensor.c',
  'energy/trace.c',
  'impl/libsodium.c',
  'impl/textbook.c',
  'impl/wsncrypto.c',
  'model/battery.c',
  'model/command.c',
  'model/model.c',
  'model/platform.c',
  'model/slot.c',
  'model/throughput.c',
  'output/answer.c',
  'output/late_file.c',
  'output/plot.c',
  'output/table.c',
  'paper/command.c',
  'paper/jariwala.c',
  'paper/mulle.c',
  'paper/pereira.c',
  'paper/shah.c',
  'report/advice.c',
  'report/command.c',
  'report/page.c',
  'selection.c',
  'sweep.c',
  'timing/check.c',
  'timing/job.c',
  'timing/machine.c',
  'timing/measure.c',
  'timing/packets.c',
  'timing/results.c',
  'timing/source.c',
  'timing/stats.c',
  'timing/stopwatch.c',
)
aeadbench_uses = [frame_commands_dep, gpio_dep, threads_dep, cc.find_library('m')]
if openssl_dep.found() and openssl_dep.version().version_compare('>=3')
  aeadbench_sources += files('impl/openssl.c')
  aeadbench_uses += openssl_dep
else
  aeadbench_sources += files('impl/openssl_none.c')
endif

aeadbench_dep = declare_dependency(
  link_with: static_library('aeadbench', aeadbench_sources, known_answers, dependencies: aeadbench_uses),
  include_directories: include_directories('.'),
  dependencies: aeadbench_uses,
)
aeadbench_main = files('main.c')
aeadbench = executable('aeadbench', aeadbench_main, dependencies: aeadbench_dep, install: true)
install_man('aeadbench.1')
