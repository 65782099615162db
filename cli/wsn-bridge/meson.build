mosquitto_dep = dependency('libmosquitto', version: '>=2.0', required: get_option('mqtt'))
bridge_uses = [
  cli_common_dep,
  gpio_dep,
  mosquitto_dep,
  threads_dep,
  dependency('libsystemd', version: '>=243'),
  dependency('sqlite3', version: '>=3.35'),
]

bridge_sources = files(
  'base/control.c',
  'base/endpoint.c',
  'base/envelope.c',
  'base/health.c',
  'base/json.c',
  'base/message.c',
  'base/pack.c',
  'base/system.c',
  'config.c',
  'copy.c',
  'downlink.c',
  'heard.c',
  'intake.c',
  'keys.c',
  'link/capture.c',
  'link/datagram.c',
  'link/link.c',
  'link/queue.c',
  'link/stream.c',
  'orders.c',
  'outbox.c',
  'readmit.c',
  'run.c',
  'setup.c',
  'show.c',
  'sink/file.c',
  'sink/layout.c',
  'sink/sink.c',
  'sink/udp.c',
  'status.c',
  'store/database.c',
  'store/joined.c',
  'store/log.c',
  'store/seen.c',
  'store/store.c',
)
if mosquitto_dep.found()
  bridge_sources += files('mqtt/client.c', 'mqtt/link.c', 'mqtt/sink.c')
endif

bridge_dep = declare_dependency(
  link_with: static_library(
    'bridge',
    bridge_sources,
    c_args: '-DHAVE_MQTT=@0@'.format(mosquitto_dep.found().to_int()),
    dependencies: bridge_uses,
  ),
  include_directories: include_directories('.'),
  dependencies: bridge_uses,
)
bridge_main = files('main.c')
wsn_bridge_exe = executable('wsn-bridge', bridge_main, dependencies: bridge_dep, install: true)
install_man('wsn-bridge.8')
