jansson_dep = dependency('jansson')

cli_common_sources = files(
  'algorithm.c',
  'capture.c',
  'csv.c',
  'input.c',
  'keyfile/check.c',
  'keyfile/keyfile.c',
  'keyfile/load.c',
  'keyfile/parse.c',
  'link_layer.c',
  'options.c',
  'output.c',
  'pcap_record.c',
  'record.c',
  'report.c',
  'secret.c',
  'serial/nrf.c',
  'serial/openwsn.c',
  'serial/sensniff.c',
  'serial/serial.c',
  'serial/slip.c',
  'serial/stream.c',
  'serial/tinyos.c',
  'settings.c',
  'socket.c',
  'stack.c',
  'text.c',
)
cli_common_uses = [wsncrypto_dep, sodium_dep, jansson_dep, dependency('libpcap')]

cli_common_dep = declare_dependency(
  link_with: static_library('cli_common', cli_common_sources, include_directories: cli_inc, dependencies: cli_common_uses),
  include_directories: cli_inc,
  dependencies: cli_common_uses,
)
