gpiod_dep = dependency('libgpiod', required: get_option('gpio'))
if gpiod_dep.found()
  gpio_sources = files('find.c', gpiod_dep.version().version_compare('>=2') ? 'v2.c' : 'v1.c')
else
  gpio_sources = files('none.c')
endif
gpio_dep = declare_dependency(
  link_with: static_library('gpio', gpio_sources, include_directories: cli_inc, dependencies: [gpiod_dep, cli_common_dep]),
  include_directories: cli_inc,
)
